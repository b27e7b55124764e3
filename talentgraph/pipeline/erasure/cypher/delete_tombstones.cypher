MATCH (e:Erasure {receipt: $receipt})
DELETE e
RETURN count(*) AS marks
