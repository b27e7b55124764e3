CALL () {
  MATCH (s:Submission {person: $person}) RETURN s
  UNION ALL
  UNWIND $prefixes AS prefix
  MATCH (s:Submission) WHERE s.key STARTS WITH prefix RETURN s LIMIT 5
}
RETURN DISTINCT s.node AS node
LIMIT 5
