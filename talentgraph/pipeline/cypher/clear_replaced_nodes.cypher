// A node that still has an edge is overwritten in place, so the user's edge survives even a crash.
MATCH (n) WHERE any(label IN labels(n) WHERE n[coalesce($labels[label], '')] IS NOT NULL) AND NOT EXISTS { (n)--() }
CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 1000 ROWS
