UNWIND $keys AS key
MATCH (e:Entity {key: key}) USING INDEX e:Entity(key) WHERE e:Common
RETURN collect([key, e.embedding, e.embedding_weight]) AS entities
