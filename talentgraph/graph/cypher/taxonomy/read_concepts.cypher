MATCH (c:Concept {pillar: $pillar})
RETURN c.uri AS uri, c.name AS name, c.aliases AS aliases, c.description AS description, c.vector AS vector
ORDER BY uri
