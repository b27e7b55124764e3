MATCH (source:Entity)-[link:KIND_OF|RELATED_TO]->(target:Entity)
RETURN type(link) AS type, source.key AS source, target.key AS target, link.similarity AS similarity
