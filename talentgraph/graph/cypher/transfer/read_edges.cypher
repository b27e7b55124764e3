// A row for each node is many times quicker than a row for each edge.
MATCH (n) WHERE any(label IN labels(n) WHERE n[coalesce($labels[label], '')] IS NOT NULL)
RETURN elementId(n) AS id, [(n)-[r]->(end) | [type(r), elementId(end), properties(r)]] AS edges
