MATCH (d:Ad|Candidate) WHERE d.id IS NOT NULL AND d.search_title IS NULL
RETURN collect(elementId(d)) AS element_ids
