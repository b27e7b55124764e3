MATCH (s:Submission) WHERE s.key STARTS WITH 'cv:' AND s.pseudonym IS NULL
RETURN elementId(s) AS element_id, s.key AS key, s.first_read_at AS first_read_at
