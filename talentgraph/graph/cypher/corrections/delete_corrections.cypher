MATCH (c:Correction) WHERE c.code IN $codes
DELETE c
