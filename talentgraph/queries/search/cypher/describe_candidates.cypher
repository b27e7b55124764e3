UNWIND range(0, size($ids) - 1) AS rank
MATCH (c:Candidate {id: $ids[rank]})
RETURN rank, $ids[rank] AS id, coalesce(c.name, '') AS name, coalesce(c.title, '') AS title
ORDER BY rank
