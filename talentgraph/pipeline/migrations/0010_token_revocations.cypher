CREATE CONSTRAINT token_revocation_digest IF NOT EXISTS FOR (r:TokenRevocation) REQUIRE r.digest IS UNIQUE;
// Up to format 8, revoking a token left no record.
MATCH (g:TalentGraph {id: 'graph'}) WHERE g.format <= 8
SET g.has_unrecorded_revocations = true;
