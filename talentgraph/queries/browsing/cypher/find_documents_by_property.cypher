// The full-text index holds every candidate's place, and selects the few whose property is then read.
CALL () {
  MATCH (node:Ad) WHERE $kind = 'ad' RETURN node
  UNION ALL
  WITH 1 AS row WHERE $kind = 'cv'
  CALL db.index.fulltext.queryNodes('candidate_text', $phrase) YIELD node RETURN node
}
WITH node WHERE node[$name] = $value
RETURN collect(id(node)) AS nodes
