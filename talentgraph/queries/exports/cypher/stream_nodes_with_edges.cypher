// One row per node is many times faster than one row per edge.
MATCH (n:$($label))
// Digest order is deterministic, and reveals neither the id nor the age of an anonymized candidate.
WITH n ORDER BY coalesce(n.digest, [(owner)-[:HELD|STUDIED]->(n) | owner.digest][0]), n.key, n.id
RETURN elementId(n) AS element, coalesce(n.key, n.id) AS id, [name IN $properties | n[name]] AS values,
       [(n)-[r:REQUIRES|HAS|LISTS|HELD|HAS_TITLE|STUDIED|IN_FIELD|AT|POSTED_BY|KIND_OF|RELATED_TO|REPOST_OF]->(target) |
         [type(r), elementId(target), [name IN $edges[type(r)] | r[name]]]] AS edges
