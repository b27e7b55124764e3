MATCH (s:Submission {node: $node})
MATCH (p:SavedPreferences {key: s.key})
WITH p, p.values AS values WHERE values IS NOT NULL  // It may have been deleted meanwhile.
RETURN values, COLLECT { MATCH (p)-[:HAS_EXAMPLE]->(cv) RETURN DISTINCT substring(cv.node, 3) AS id ORDER BY id } AS examples
ORDER BY p.saved_at DESC LIMIT 1
