MATCH (o:Organization) WHERE o.key CONTAINS $substring AND o.key =~ $pattern
WITH o, o.key IN $keys AS is_exact, COUNT { (o)--() } AS degree
ORDER BY is_exact DESC, degree DESC, o.key
LIMIT $limit
RETURN o.key AS key, o.name AS name, is_exact, degree
