// A newer document has a higher recency. Those of the candidates are read from an index alone.
CALL () {
  MATCH (a:Ad) WHERE $kind = 'ad'
  WITH a ORDER BY a.status, coalesce(a.posted, ''), a.written_at, a.id DESC
  WITH collect(id(a)) AS nodes
  RETURN nodes, range(1, size(nodes)) AS recencies
  UNION ALL
  MATCH (c:Candidate) WHERE $kind = 'cv' AND c.written_at IS NOT NULL
  RETURN collect(id(c)) AS nodes, collect(c.written_at) AS recencies
}
RETURN nodes, recencies ORDER BY size(nodes) DESC LIMIT 1
