// What an interrupted training staged has another `staged_run`, and is only removed.
UNWIND $element_ids AS element_id
MATCH (n) WHERE elementId(n) = element_id
CALL (n) {
  WITH n WHERE n.staged_run = $run
  CALL db.create.setNodeVectorProperty(n, 'embedding', n.staged_embedding)
  SET n.embedding_weight = n.staged_weight
  FOREACH (_ IN CASE WHEN n.staged_weight IS NULL THEN [1] END | REMOVE n:Common)
  FOREACH (_ IN CASE WHEN n.staged_weight IS NOT NULL THEN [1] END | SET n:Common)
}
REMOVE n.staged_run, n.staged_embedding, n.staged_weight
