MATCH (s:Submission) WHERE s.key IS NOT NULL
WITH s ORDER BY s.first_read_at, s.key
RETURN s {.*, extraction: null}
