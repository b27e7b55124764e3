MATCH (g:TalentGraph {id: 'graph'})
SET g.revision = randomUUID(),
    g.has_unrecorded_revocations = g.has_unrecorded_revocations OR $has_unrecorded_revocations
REMOVE g.restoring
