UNWIND $updates AS update
MATCH (node) WHERE elementId(node) = update[0]
SET node += update[1]
