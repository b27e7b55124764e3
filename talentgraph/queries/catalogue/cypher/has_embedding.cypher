RETURN EXISTS { MATCH (n:Ad {id: $identifier}) WHERE $type = 'ad' AND n.embedding IS NOT NULL }
    OR EXISTS { MATCH (n:Candidate {id: $identifier}) WHERE $type = 'candidate' AND n.embedding IS NOT NULL }
    OR EXISTS { MATCH (n:Entity {key: $identifier}) WHERE n.embedding IS NOT NULL } AS has_embedding
