MATCH (n:Ad|Candidate|Entity) WHERE n.staged_run IS NOT NULL
RETURN elementId(n) AS element_id
