UNWIND $links AS row
MATCH (:Entity {key: row.source})-[link:KIND_OF|RELATED_TO]->(target:Entity)
WHERE target.key = row.target AND type(link) = row.type
DELETE link
