UNWIND $keys AS key
MATCH (:Entity {key: key})<-[:REQUIRES|HAS]-(d)
WITH d, collect(key) AS keys WHERE d.embedding IS NOT NULL
RETURN keys, d.embedding AS embedding
