CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND (d.id = $name OR d.record_id = $name)
  RETURN d.id AS id, d.id = $name AS exact
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND (d.id = $name OR d.record_id = $name)
  RETURN d.id AS id, d.id = $name AS exact
  UNION ALL
  MATCH (s:Submission) WHERE (s.key = $key OR s.record_id = $name) AND s.node <> s.key AND s.key STARTS WITH $kind
  RETURN substring(s.node, 3) AS id, s.key = $key AS exact
  UNION ALL
  MATCH (s:Submission {pseudonym: $pseudonym}) WHERE $kind = 'cv'
  RETURN substring(s.node, 3) AS id, false AS exact
}
RETURN id, max(exact) AS exact
ORDER BY exact DESC, id
LIMIT 5
