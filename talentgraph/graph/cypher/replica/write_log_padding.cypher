MATCH (g:TalentGraph {id: 'graph'})
SET g.padding = $padding
