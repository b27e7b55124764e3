// Sets the language of the nodes that have one of $keys as their only submission, and returns those keys.
MATCH (s:Submission) WHERE s.key IN $keys AND COUNT { (:Submission {node: s.node}) } = 1
WITH s, substring(s.node, 3) AS id
CALL (s, id) {
  MATCH (d:Ad {id: id}) WHERE s.node STARTS WITH 'ad:' RETURN d
  UNION ALL
  MATCH (d:Candidate {id: id}) WHERE s.node STARTS WITH 'cv:' RETURN d
}
SET d.language = $language
RETURN s.key AS key
