// Edges go first, since deleting a common entity with all of its edges would fill the memory.
// An edge to or from a node that is not replaced stays.
MATCH (n) WHERE any(label IN labels(n) WHERE n[coalesce($labels[label], '')] IS NOT NULL)
CALL (n) {
  MATCH (n)-[r]->(end) WHERE any(label IN labels(end) WHERE end[coalesce($labels[label], '')] IS NOT NULL)
  DELETE r
} IN TRANSACTIONS OF 200 ROWS
