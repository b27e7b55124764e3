OPTIONAL MATCH (g:TalentGraph {id: 'graph'})
RETURN coalesce(g.restoring, false) AS restoring, g.restore_id AS restore_id
