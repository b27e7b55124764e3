UNWIND $keys AS key
MATCH (e:Entity {key: key})
REMOVE e:Common, e.embedding_weight
