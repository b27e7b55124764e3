MATCH (n)
UNWIND labels(n) AS label
WITH n, label, n[coalesce($labels[label], '')] AS key WHERE key IS NOT NULL
RETURN label, key, elementId(n) AS element_id
