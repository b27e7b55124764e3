// The record keeps a restore from bringing the token back. It holds no name, so the name can be reused.
UNWIND $tokens AS token
MERGE (r:TokenRevocation {digest: token.revocation.digest})
SET r += token.revocation
WITH token
MATCH (t:Token {name: token.name})
DELETE t
