MATCH (s:Submission {is_new: true})
WITH s.key AS key, s.node AS node, s.digest AS digest, s.shown AS shown, s.received_at AS received_at
WHERE received_at IS NOT NULL  // It may have been deleted meanwhile.
RETURN key, node, digest, shown, received_at ORDER BY received_at DESC
