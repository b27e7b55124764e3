CALL () { MATCH (n:AuditRecord|Erasure|Token|TokenRevocation) WHERE n.ciphertext IS NOT NULL DELETE n }
MATCH (g:TalentGraph {id: 'graph'})
SET g.has_unrecorded_revocations = true
REMOVE g.key_check
