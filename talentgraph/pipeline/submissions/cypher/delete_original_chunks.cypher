MATCH (chunk:OriginalChunk) WHERE chunk.submission IN $keys
DETACH DELETE chunk
