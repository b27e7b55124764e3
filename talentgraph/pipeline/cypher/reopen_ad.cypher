MATCH (a:Ad {id: $id})
WITH a, a.unlisted_since IS NOT NULL AS is_unlisted
SET a.status = 'open'
REMOVE a.closed_because, a.unlisted_since
RETURN is_unlisted
