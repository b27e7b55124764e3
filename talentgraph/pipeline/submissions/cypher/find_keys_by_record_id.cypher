MATCH (s:Submission) WHERE s.record_id IN $record_ids
RETURN s.key AS key
