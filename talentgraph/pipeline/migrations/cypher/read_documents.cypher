UNWIND $element_ids AS element_id
MATCH (d) WHERE elementId(d) = element_id
RETURN element_id, d {.*, profile: null, embedding: null} AS properties,
       COLLECT { MATCH (d)-[:REQUIRES|HAS]->(e:Entity) RETURN coalesce(e.base_name, e.name, '') } AS names,
       COLLECT { MATCH (s:Submission {node: 'cv:' + d.id}) WHERE d:Candidate AND s.shown RETURN s.key }[0] AS cv_key
