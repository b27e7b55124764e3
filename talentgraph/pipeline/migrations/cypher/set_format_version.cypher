MERGE (g:TalentGraph {id: 'graph'})
SET g.format = $version
