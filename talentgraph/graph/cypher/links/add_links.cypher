// An entity may have been deleted since the graph was read, and another run may have added the link.
UNWIND $links AS row
MATCH (source:Entity {key: row.source}), (target:Entity {key: row.target})
CALL (row, source, target) {
  WITH * WHERE row.type = 'KIND_OF'
  MERGE (source)-[:KIND_OF]->(target)
}
CALL (row, source, target) {
  WITH * WHERE row.type = 'RELATED_TO'
  MERGE (source)-[link:RELATED_TO]->(target)
  SET link.similarity = row.similarity
}
