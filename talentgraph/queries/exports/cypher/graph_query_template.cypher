CALL () {
  $query
}
UNWIND result_nodes AS node
WITH collect(DISTINCT node)$subjects AS nodes
UNWIND nodes AS node
OPTIONAL MATCH path = (node)-[:REQUIRES|HAS|KIND_OF|RELATED_TO|HELD|AT]->(target) WHERE target IN nodes
RETURN node, path
