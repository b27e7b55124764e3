// A common entity stands for itself, even if it has a parent.
UNWIND $keys AS key
MATCH (:Entity {key: key})<-[:KIND_OF]-(child:Entity) WHERE NOT child:Common
RETURN key, collect(child.key) AS narrower
