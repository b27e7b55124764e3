CALL () {
  CALL db.index.fulltext.queryNodes('title_text', $query) YIELD node
  WHERE $pattern IS NULL OR node.search_title =~ $pattern
  RETURN node
  UNION ALL
  UNWIND $titles AS title
  MATCH (:Entity {key: title.key})<-[:KIND_OF*0..1]-()<-[:HAS_TITLE]-(node)
  WHERE title.seniority = 'any' OR title.seniority = node.seniority
  RETURN node
}
CALL (node) {
  WITH node WHERE node:Position MATCH (node)<-[:HELD]-(document) RETURN document LIMIT 1
  UNION ALL
  WITH node WHERE NOT node:Position RETURN node AS document
}
RETURN collect(id(document)) AS nodes
