MATCH (d:Ad|Candidate) WHERE d.features IS NULL
MATCH (s:Submission {key: CASE WHEN d:Ad THEN 'ad:' ELSE 'cv:' END + d.id})
RETURN s.key AS key, elementId(d) AS element_id, coalesce(d.written_at, s.received_at) AS written_at
