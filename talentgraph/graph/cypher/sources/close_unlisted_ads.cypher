// A file can be loaded under a board's name, so the prefix alone does not make an ad the board's.
MATCH (a:Ad) WHERE a.id STARTS WITH $prefix AND a.board = $board
WITH a, $listed[a.id] IS NOT NULL AS listed
WHERE listed OR $linked[coalesce(a.url, '')] IS NULL
WITH a, listed, CASE WHEN NOT listed THEN coalesce(a.unlisted_since, $now) END AS since
WITH a, since,
     a.status = 'open' AND NOT listed AND since <= $unlisted_before AS closes,
     listed AND a.closed_because = 'left' AND coalesce(a.expires >= $today, true) AS reopens
FOREACH (_ IN CASE WHEN coalesce(since, 0) <> coalesce(a.unlisted_since, 0) THEN [1] ELSE [] END |
  SET a.unlisted_since = since)
FOREACH (_ IN CASE WHEN closes THEN [1] ELSE [] END | SET a.status = 'closed', a.closed_because = 'left')
FOREACH (_ IN CASE WHEN reopens THEN [1] ELSE [] END | SET a.status = 'open' REMOVE a.closed_because)
RETURN count(CASE WHEN closes THEN 1 END) AS closed, count(CASE WHEN reopens THEN 1 END) AS reopened
