MATCH (s:Submission) WHERE s.key STARTS WITH 'ad:' AND s.text_hash IS NULL
RETURN s.key AS key
