MATCH (c:Correction) WHERE c.code IS NOT NULL
  AND ($keys IS NULL OR c.document IS NULL OR c.document IN $keys OR c.other IN $keys)
RETURN c {.*}
ORDER BY c.made_at
