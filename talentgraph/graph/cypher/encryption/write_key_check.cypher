MATCH (g:TalentGraph {id: 'graph'})
SET g.key_check = $key_check
