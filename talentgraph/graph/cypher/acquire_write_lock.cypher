// The lock on this node lasts until the transaction ends.
MERGE (g:TalentGraph {id: 'graph'})
SET g.lock = true
REMOVE g.lock
RETURN coalesce(g.restoring, false) AS restoring
