UNWIND $rows AS row
CALL (row) {
  WITH row WHERE $kind = 'entity' MATCH (n:Entity {key: row[0]}) RETURN n
  UNION ALL
  WITH row WHERE $kind = 'ad' MATCH (n:Ad {id: row[0]}) RETURN n
  UNION ALL
  WITH row WHERE $kind = 'cv' MATCH (n:Candidate {id: row[0]}) RETURN n
}
CALL db.create.setNodeVectorProperty(n, CASE WHEN $staged_run IS NULL THEN 'embedding' ELSE 'staged_embedding' END, row[1])
FOREACH (_ IN CASE WHEN $staged_run IS NOT NULL THEN [1] END | SET n.staged_run = $staged_run, n.staged_weight = row[2])
WITH n, row WHERE $staged_run IS NULL AND row[2] IS NOT NULL
SET n:Common, n.embedding_weight = row[2]
