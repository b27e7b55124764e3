// The ads that have `$name` as their id, or else as their id within a source, or else as their title.
CALL () {
  MATCH (s:Submission {key: 'ad:' + $name}) RETURN s.node AS key, 0 AS precedence
  UNION ALL
  MATCH (s:Submission {record_id: $name}) WHERE s.key STARTS WITH 'ad:'
  RETURN s.node AS key, CASE WHEN s.key = 'ad:' + $source + ':' + $name THEN 1 ELSE 2 END AS precedence
  UNION ALL
  MATCH (a:Ad) WHERE $by_title AND toLower(a.title) = toLower($name)
  RETURN 'ad:' + a.id AS key, CASE a.status WHEN 'open' THEN 3 ELSE 4 END AS precedence
}
RETURN collect(DISTINCT key) AS keys, precedence
ORDER BY precedence LIMIT 1
