UNWIND $element_ids AS element_id
MATCH (e) WHERE elementId(e) = element_id
RETURN element_id, coalesce(e.base_name, e.name, '') AS name
