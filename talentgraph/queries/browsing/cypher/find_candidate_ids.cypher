MATCH (c:Candidate) WHERE c.id IN $identifiers
RETURN c.id AS id
ORDER BY id
