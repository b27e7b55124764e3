MATCH (chunk:OriginalChunk) WHERE chunk.submission IN $keys
RETURN chunk.submission AS submission, chunk.name AS name, chunk.content AS content
ORDER BY submission, chunk.index
