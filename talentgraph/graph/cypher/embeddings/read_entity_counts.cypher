// A row for each document is many times faster to fetch than a row for each edge.
MATCH (d:Ad|Candidate)
CALL (d) {
  MATCH (d)-[edge:REQUIRES|HAS]->(e)
  RETURN collect(e.key) AS keys, collect(coalesce(edge.count, 1)) AS counts
}
WITH d, keys, counts WHERE size(keys) > 0
RETURN CASE WHEN d:Ad THEN 'ad' ELSE 'cv' END AS kind, d.id AS id, keys, counts, EXISTS { (d)-[:REPOST_OF]->() } AS is_repost
