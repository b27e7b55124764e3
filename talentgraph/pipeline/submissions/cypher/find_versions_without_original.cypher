UNWIND $versions AS version
MATCH (s:Submission {key: version[0]}) WHERE version[1] IN [s.digest, s.source_digest]
  AND NOT EXISTS { (:OriginalChunk {submission: s.key}) }
RETURN s.key AS key, version[1] AS digest
