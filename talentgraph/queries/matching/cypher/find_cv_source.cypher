MATCH (s:Submission) WHERE s.key STARTS WITH 'cv:' + $name + ':'
RETURN s.key AS key LIMIT 1
