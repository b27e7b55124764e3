MATCH (s:Submission) WHERE s.node <> s.key
RETURN s.node AS node, s.key AS key, s.shown AS shown
ORDER BY s.first_read_at, key
