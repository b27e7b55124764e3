CALL () {
  MATCH (a:Ad {closed_because: 'expired'}) WHERE coalesce(a.expires >= $today, true)
  SET a.status = 'open'
  REMOVE a.closed_because
}
MATCH (a:Ad) WHERE a.expires < $today AND a.status = 'open'
SET a.status = 'closed', a.closed_because = 'expired'
RETURN count(a) AS closed
