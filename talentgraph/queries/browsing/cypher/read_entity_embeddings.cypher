MATCH (e:Common) WHERE e.key STARTS WITH $label
WITH e, COUNT { (e)<-[:REQUIRES|HAS]-() } AS documents
ORDER BY documents DESC, e.key
LIMIT $limit
WITH e.key AS key, e.name AS name, documents, e.embedding AS embedding
WHERE key IS NOT NULL AND name IS NOT NULL AND embedding IS NOT NULL
RETURN key, name, documents, embedding
