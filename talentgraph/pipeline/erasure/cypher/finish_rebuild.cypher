// Whoever was erased during the rebuild needs another.
MATCH (g:TalentGraph {id: 'graph'}) WHERE coalesce(g.erased_at, 0.0) = $erased_at
REMOVE g.rebuild_due
