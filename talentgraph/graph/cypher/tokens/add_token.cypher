MERGE (t:Token {name: $token.name})
ON CREATE SET t = $token
RETURN t.ciphertext = $token.ciphertext AS added
