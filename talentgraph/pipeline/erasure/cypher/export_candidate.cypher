MATCH (c:Candidate {id: $id})
WITH c, c.coordinates AS point
RETURN c {.*, coordinates: CASE WHEN point IS NOT NULL THEN {latitude: point.latitude, longitude: point.longitude} END} AS properties,
       COLLECT { MATCH (c)-[r:HAS]->(e:Entity) RETURN r {.*, key: e.key, name: e.name} ORDER BY e.key } AS entities,
       COLLECT { MATCH (c)-[r:CONSIDERED_FOR]->(a:Ad) RETURN r {.*, ad: a.id, title: a.title} ORDER BY a.id } AS decisions
