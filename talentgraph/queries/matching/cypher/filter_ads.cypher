MATCH (a:Ad) WHERE a.id IN $ids
RETURN a.id AS id, coalesce(a.place, '') AS place, coalesce(a.place_keys, []) AS place_keys, [failure IN [
  CASE WHEN a.status <> 'open' OR a.expires < toString(date()) THEN 'closed' END,
  CASE WHEN EXISTS { (a)-[:REPOST_OF]->(:Ad {status: 'open'}) } THEN 'repost' END
] WHERE failure IS NOT NULL] AS failures
