MATCH (a:Ad {id: $id}), (s:Source)
WHERE a.board IS NOT NULL AND a.unlisted_since IS NULL AND a.id STARTS WITH s.prefix + ':'
RETURN s.name AS name
