MATCH (e:Erasure) WHERE e.mark IN $marks
RETURN e.mark AS mark, e.receipt AS receipt, e.date AS date
