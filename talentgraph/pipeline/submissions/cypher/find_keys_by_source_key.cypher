MATCH (s:Submission) WHERE s.source_key IN $keys
RETURN s.key AS key
