RETURN COLLECT { MATCH (d:Ad|Candidate) WHERE d.id IS NOT NULL AND d.search_text IS NULL RETURN elementId(d) } AS documents,
       COLLECT { MATCH (e:Entity) WHERE e.key IS NOT NULL AND e.search_name IS NULL RETURN elementId(e) } AS entities
