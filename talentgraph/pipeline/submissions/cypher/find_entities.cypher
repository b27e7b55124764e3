UNWIND $keys AS key
MATCH (e:Entity {key: key})
RETURN collect([key, elementId(e), CASE WHEN e.base_name IS NULL THEN e.name END]) AS entities
