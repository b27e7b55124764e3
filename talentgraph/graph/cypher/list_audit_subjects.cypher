// An erased person's id can pass to a newcomer, so each id comes with the time from which it is theirs.
MATCH (n:Entity|Submission) WHERE n.key IS NOT NULL
RETURN collect(CASE WHEN n:Entity THEN [n.key, 0] ELSE [substring(n.key, 3), n.first_read_at] END) AS subjects
