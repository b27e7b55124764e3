// A copy of an old CV does not renew retention, so each content counts from its first arrival.
MATCH (s:Submission) WHERE s.key STARTS WITH 'cv:'
WITH s.node AS node, s.content AS content, min(s.received_at) AS received_at
WITH node, max(received_at) AS received_at WHERE received_at < $before
RETURN node
LIMIT $limit
