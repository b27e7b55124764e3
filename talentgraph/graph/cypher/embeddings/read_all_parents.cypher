MATCH (e:Entity)-[:KIND_OF]->(parent:Entity)
RETURN e.key AS key, parent.key AS parent
