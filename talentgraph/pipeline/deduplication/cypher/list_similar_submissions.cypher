// The CVs that share a match key with another, once for each such key.
// Each branch reads an index in order, so only one block is in memory at a time.
CALL () {
  MATCH (s:Submission) WHERE s.content IS NOT NULL WITH s ORDER BY s.content
  RETURN s.content AS value, collect(s) AS block
  UNION ALL
  MATCH (s:Submission) WHERE s.person IS NOT NULL WITH s ORDER BY s.person
  RETURN s.person AS value, collect(s) AS block
  UNION ALL
  MATCH (s:Submission) WHERE s.email IS NOT NULL WITH s ORDER BY s.email
  RETURN s.email AS value, collect(s) AS block
  UNION ALL
  MATCH (s:Submission) WHERE s.phone IS NOT NULL WITH s ORDER BY s.phone
  RETURN s.phone AS value, collect(s) AS block
}
WITH block WHERE size(block) > 1
RETURN [s IN block WHERE s.key STARTS WITH 'cv:' |
  [s.first_read_at, s.key, coalesce(s.node, s.key), s.content, s.person, s.email, s.phone]
] AS cvs
