MATCH (a:Ad)-[:REPOST_OF]->(first:Ad)
RETURN first.id AS first, a.id AS id
ORDER BY first, id
