MATCH (e:Credential) WHERE e.name IS NOT NULL
RETURN e.name AS name
