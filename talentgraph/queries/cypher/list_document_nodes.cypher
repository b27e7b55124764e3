// Reads only the index of ids, which also gives the order.
CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND d.id IS NOT NULL RETURN d.id AS id, id(d) AS node ORDER BY id
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND d.id IS NOT NULL RETURN d.id AS id, id(d) AS node ORDER BY id
}
RETURN collect(id) AS ids, collect(node) AS nodes
