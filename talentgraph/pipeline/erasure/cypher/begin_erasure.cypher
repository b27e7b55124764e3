// Records that the store's files will hold deleted bytes, and counts the entities that only these people have.
MATCH (g:TalentGraph {id: 'graph'})
SET g.rebuild_due = true, g.erased_at = (timestamp() + 1) / 1000.0
WITH g
OPTIONAL MATCH (c:Candidate)-[:HAS]->(e:Entity)
WHERE c.id IN $ids AND NOT EXISTS { (e)<-[:REQUIRES|HAS]-(other) WHERE other:Ad OR NOT other.id IN $ids }
RETURN count(DISTINCT e) AS entities
