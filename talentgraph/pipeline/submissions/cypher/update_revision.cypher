// Readers compare this to learn, without reading every document, that one was written or removed.
MATCH (g:TalentGraph {id: 'graph'})
SET g.revision = randomUUID()
