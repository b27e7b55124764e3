OPTIONAL MATCH (g:TalentGraph {id: 'graph'})
RETURN coalesce(g.rebuild_due, false) AS due
