// A row for each page is many times faster to fetch than a row for each entity.
MATCH (e:Entity) WHERE e.key > $after AND (e)-[:OF_TYPE]->()
WITH e ORDER BY e.key LIMIT $limit
RETURN collect([e.key, coalesce(e.base_name, e.name), COUNT { (e)<-[:REQUIRES]-() } + COUNT { (e)<-[:HAS]-() }]) AS entities
