// A row with an `element_id` overwrites that node, which keeps its edges.
UNWIND range(0, size($nodes) - 1) AS position
WITH position, $nodes[position] AS row
CALL (row) {
  WITH row WHERE row.element_id IS NOT NULL
  MATCH (n) WHERE elementId(n) = row.element_id
  REMOVE n:$(labels(n))
  RETURN n
  UNION ALL
  WITH row WHERE row.element_id IS NULL CREATE (n) RETURN n
}
SET n:$(row.labels), n = row.properties
WITH position, n, row
CALL (n, row) {
  UNWIND keys(row.vectors) AS name
  CALL db.create.setNodeVectorProperty(n, name, row.vectors[name])
}
WITH n ORDER BY position
RETURN collect(elementId(n)) AS ids
