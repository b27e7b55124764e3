UNWIND $element_ids AS element_id
MATCH (d) WHERE elementId(d) = element_id
RETURN element_id, coalesce(d.title, '') AS title, coalesce(d.search_text, '') AS search_text
