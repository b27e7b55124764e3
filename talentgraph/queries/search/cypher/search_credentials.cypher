// A credential that has expired or is in progress has no HAS edge.
MATCH (credential:Entity)<-[edge:HAS|REQUIRES]-(document)
WHERE credential.key IN $keys AND edge:REQUIRES = ($kind = 'ad')
RETURN collect(id(document)) AS nodes
