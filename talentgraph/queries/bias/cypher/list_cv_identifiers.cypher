MATCH (s:Submission) WHERE s.key STARTS WITH 'cv:'
RETURN s.key AS key, substring(s.node, 3) AS id, s.record_id AS record_id, s.email AS email
