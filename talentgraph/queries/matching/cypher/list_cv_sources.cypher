// A source is the prefix of a CV's id, or the value of an imported column `source`.
MATCH (s:Submission) WHERE s.key STARTS WITH 'cv:'
WITH split(s.key, ':') AS parts WHERE size(parts) > 2
RETURN parts[1] AS name
UNION
MATCH (c:Candidate) WHERE c.field_source IS NOT NULL
RETURN toString(c.field_source) AS name
