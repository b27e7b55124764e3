CALL () { MATCH (n:Taxonomy|Concept) DETACH DELETE n }
MATCH (e:Entity) WHERE e.mapped IS NOT NULL
REMOVE e.mapped
