// A null $keys selects every submission.
MATCH (s:Submission) WHERE s.key IS NOT NULL AND ($keys IS NULL OR s.key IN $keys)
REMOVE s.tagger
