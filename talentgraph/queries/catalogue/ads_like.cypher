// ads_like: Which ads are most like this one?
// $ad: ad - the ad's id
// $limit: int = 10 - most rows to return
// Phrase: ads like $ad
// Draws: other
MATCH (ad:Ad {id: $ad})
CALL db.index.vector.queryNodes('ad_embedding', 200 + 5 * $limit, ad.embedding) YIELD node AS other
WITH ad, other, round(2 * vector.similarity.cosine(ad.embedding, other.embedding) - 1, 3) AS similarity,
     coalesce([(other)-[:REPOST_OF]->(original) | original][0], other) AS job
WHERE job <> coalesce([(ad)-[:REPOST_OF]->(original) | original][0], ad)
// A job that was posted several times is shown once, by an open posting if it has one.
WITH job, other, similarity ORDER BY other.status DESC, similarity DESC, other.id
WITH job, collect(other)[0] AS other, collect(similarity)[0] AS similarity
RETURN other.id AS id, other.title AS title, other.company AS company, other.status AS status, similarity
ORDER BY similarity DESC, id
LIMIT $limit
