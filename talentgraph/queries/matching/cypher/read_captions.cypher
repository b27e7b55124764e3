MATCH (c:Candidate) WHERE c.id IN $ids
RETURN c.id AS id, coalesce(c.name, '') AS name, coalesce(c.title, '') AS title, c.text AS text
