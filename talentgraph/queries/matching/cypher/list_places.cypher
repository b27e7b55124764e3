MATCH (d:Ad|Candidate) WHERE d.place IS NOT NULL
RETURN DISTINCT d.place AS place
