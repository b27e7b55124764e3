// Given a document, only its own entities are found.
MATCH (e:Entity) WHERE e.key IN $keys OR toLower(e.name) = toLower($name)
WITH e WHERE $id IS NULL OR EXISTS { (e)<-[r:REQUIRES|HAS]-({id: $id}) WHERE type(r) = $type }
RETURN e.key AS key, e.name AS name, e.level AS level, e.base_name AS base_name
ORDER BY key
