OPTIONAL MATCH (g:TalentGraph {id: 'graph'})
RETURN coalesce(g.erased_at, 0.0) AS erased_at
