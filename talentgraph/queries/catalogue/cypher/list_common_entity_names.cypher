// The most frequent entity names, for spelling suggestions.
MATCH (e:Entity) WHERE e.key STARTS WITH $prefix
WITH e, COUNT { (e)<-[:REQUIRES|HAS]-() } AS documents
RETURN e.name AS name
ORDER BY documents DESC, name
LIMIT 5000
