MATCH (s:Submission) WHERE s.key IS NOT NULL AND coalesce(s.tagger <> $tagger, true)
RETURN s.key AS key
ORDER BY key
