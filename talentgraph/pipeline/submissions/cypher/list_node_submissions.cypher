MATCH (s:Submission) WHERE s.node IN $nodes
RETURN s {.*, extraction: null}
ORDER BY s.first_read_at, s.key
