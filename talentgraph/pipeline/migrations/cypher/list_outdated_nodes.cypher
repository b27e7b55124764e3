MATCH (s:Submission) WHERE s.node <> s.key RETURN s.node AS key
UNION
MATCH (e:Entity)<-[:REQUIRES|HAS]-(d) WHERE e.base_name IS NOT NULL
RETURN CASE WHEN d:Ad THEN 'ad:' ELSE 'cv:' END + d.id AS key
