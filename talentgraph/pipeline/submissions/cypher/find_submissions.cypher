// A submission whose node was deleted by hand counts as absent, so that loading it brings the node back.
MATCH (s:Submission) WHERE s.key IN $keys
WITH s, substring(s.node, 3) AS id
WHERE CASE WHEN s.node STARTS WITH 'ad:' THEN EXISTS { (:Ad {id: id}) } ELSE EXISTS { (:Candidate {id: id}) } END
RETURN s {.*, extraction: null}
