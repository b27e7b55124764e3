UNWIND $types AS type
MERGE (t:EntityType {name: type.name})
WITH type, t
UNWIND type.entities AS row
CREATE (e:Entity:$(type.label) {key: row.key, name: row.name, search_name: row.search_name, level: row.level})-[:OF_TYPE]->(t)
RETURN collect([row.key, elementId(e)]) AS element_ids
