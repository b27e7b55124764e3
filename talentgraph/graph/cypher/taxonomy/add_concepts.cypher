UNWIND $concepts AS row
CREATE (c:Concept)
SET c = row
