MATCH (repost:Ad)-[:REPOST_OF]->()
WITH DISTINCT repost
MATCH (repost)-[:REQUIRES]->(e)
RETURN e.key AS key, count(*) AS reposts
