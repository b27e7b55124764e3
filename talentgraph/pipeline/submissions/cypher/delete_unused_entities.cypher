MATCH (e:Entity)
WHERE e.key IN $keys AND NOT EXISTS { (e)<-[:REQUIRES|HAS]-() }
DETACH DELETE e
