MATCH (s:Submission) WHERE s.key IN $keys
WITH s.key AS key, s.pseudonym AS pseudonym
WHERE pseudonym IS NOT NULL  // It may have been deleted meanwhile.
RETURN key, pseudonym
