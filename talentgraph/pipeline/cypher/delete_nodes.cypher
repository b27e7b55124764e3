UNWIND $element_ids AS element_id
MATCH (n) WHERE elementId(n) = element_id
DETACH DELETE n
