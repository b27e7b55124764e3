// If another taxonomy was loaded meanwhile, these mappings are outdated and are skipped.
MATCH (:Taxonomy {name: 'esco', version: $version})
UNWIND $entities AS row
MATCH (e:Entity {key: row.key})
SET e.mapped = row.name
WITH e, row
CALL (e) { MATCH (e)-[old:MAPS_TO]->() DELETE old }
WITH e, row WHERE row.uri IS NOT NULL
MATCH (c:Concept {uri: row.uri})
CREATE (e)-[:MAPS_TO {score: row.score}]->(c)
