MATCH (s:Submission) WHERE s.key IN $keys
RETURN s.key AS key, s.extraction AS extraction, s.received_at AS received_at
