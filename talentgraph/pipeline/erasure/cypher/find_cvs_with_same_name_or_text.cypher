MATCH (given:Submission) WHERE given.key IN $keys
CALL (given) {
  MATCH (s:Submission {content: given.content}) RETURN s
  UNION ALL
  MATCH (s:Submission {person: given.person}) RETURN s
}
WITH s WHERE NOT s.node IN $nodes
RETURN DISTINCT s.node AS node
ORDER BY node
