MATCH (n)
WITH n WHERE $partition = CASE WHEN n:Entity THEN 'entities' WHEN n:Ad|Candidate THEN 'documents' ELSE 'other' END
WITH n WHERE any(label IN labels(n) WHERE n[coalesce($labels[label], '')] IS NOT NULL)
RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties
