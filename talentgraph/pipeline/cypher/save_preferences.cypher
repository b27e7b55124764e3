CREATE (p:SavedPreferences $properties)
WITH p
MATCH (cv:Submission) WHERE cv.key IN $examples
CREATE (p)-[:HAS_EXAMPLE]->(cv)
