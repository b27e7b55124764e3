// A dynamic label would scan every node of the graph.
CALL () {
  WITH $label AS label WHERE label = 'AuditRecord' MATCH (n:AuditRecord) RETURN n
  UNION ALL
  WITH $label AS label WHERE label = 'Erasure' MATCH (n:Erasure) RETURN n
  UNION ALL
  WITH $label AS label WHERE label = 'Token' MATCH (n:Token) RETURN n
  UNION ALL
  WITH $label AS label WHERE label = 'TokenRevocation' MATCH (n:TokenRevocation) RETURN n
}
WITH n, properties(n) AS properties WHERE (properties.ciphertext IS NOT NULL) = $is_encrypted
RETURN elementId(n) AS element_id, properties
