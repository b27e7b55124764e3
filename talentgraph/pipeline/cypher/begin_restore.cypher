MATCH (g:TalentGraph {id: 'graph'})
SET g.restoring = true, g.restore_id = randomUUID()
