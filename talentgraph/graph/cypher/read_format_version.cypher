OPTIONAL MATCH (g:TalentGraph {id: 'graph'})
RETURN coalesce(g.format, 0) AS version
