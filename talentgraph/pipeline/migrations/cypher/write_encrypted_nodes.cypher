// Another process may run the same migration, and have gone on to use the graph.
UNWIND $nodes AS row
MATCH (n:AuditRecord|Erasure|Token|TokenRevocation) WHERE elementId(n) = row.element_id AND n.ciphertext IS NULL
SET n = row.properties
