MATCH (s:Submission {node: $node})
MATCH (chunk:OriginalChunk {submission: s.key, index: 0})
RETURN s.key AS key, chunk.name AS name, s.received_at AS received_at
ORDER BY s.shown DESC, received_at DESC, key
