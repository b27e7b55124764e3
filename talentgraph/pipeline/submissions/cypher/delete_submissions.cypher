CALL () { MATCH (chunk:OriginalChunk) WHERE chunk.submission IN $keys DETACH DELETE chunk }
MATCH (s:Submission) WHERE s.key IN $keys
DETACH DELETE s
