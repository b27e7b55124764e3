MATCH (c:Candidate) WHERE c.id IS NOT NULL AND c.fields IS NOT NULL
RETURN elementId(c) AS element_id, c.fields AS fields
