MATCH (o:Organization) WHERE o.key STARTS WITH $initial AND o.name IS NOT NULL
RETURN o.key AS key, o.name AS name
