MATCH (named:Entity) WHERE named.key IN $keys
MATCH (named)<-[:KIND_OF*0..1]-(entity)
CALL (entity) {
  WITH entity WHERE $kind = 'ad' MATCH (entity)<-[:REQUIRES]-(document) RETURN document
  UNION ALL
  WITH entity WHERE $kind = 'cv' MATCH (entity)<-[:HAS]-(document) RETURN document
}
RETURN collect(id(document)) AS nodes
