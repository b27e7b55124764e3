OPTIONAL MATCH (g:TalentGraph {id: 'graph'})
RETURN g.key_check AS key_check
