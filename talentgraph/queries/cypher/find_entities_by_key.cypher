MATCH (e:Entity) WHERE e.key IN $keys + [$wording]
RETURN e.key AS key, e.name AS name, e.base_name AS base_name
ORDER BY key = $wording DESC, COUNT { (e)--() } DESC, key
