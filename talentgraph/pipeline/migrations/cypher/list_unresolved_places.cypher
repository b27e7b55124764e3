RETURN COLLECT { MATCH (d:Ad|Candidate) WHERE d.id IS NOT NULL AND d.place IS NOT NULL AND d.place_keys IS NULL RETURN elementId(d) } AS element_ids
