MATCH (n) WHERE any(label IN labels(n) WHERE n[coalesce($labels[label], '')] IS NOT NULL)
RETURN true AS found
LIMIT 1
