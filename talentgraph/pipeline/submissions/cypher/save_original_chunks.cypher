UNWIND $chunks AS properties
CREATE (chunk:OriginalChunk)
SET chunk = properties
