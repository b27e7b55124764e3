MATCH (g:TalentGraph {id: 'graph', has_unrecorded_revocations: true})
RETURN true AS found
