UNWIND $rows AS row
MATCH (start) WHERE elementId(start) = row[0]
UNWIND row[1] AS edge
MATCH (end) WHERE elementId(end) = edge[1]
CREATE (start)-[r:$(edge[0])]->(end)
SET r = edge[2]
