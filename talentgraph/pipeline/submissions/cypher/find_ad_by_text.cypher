// Of several ads with this text, prefer the one that has been worked on, then an open one.
CALL () {
  MATCH (s:Submission {text_hash: $hash}) RETURN s
  UNION
  MATCH (s:Submission {body_hash: $hash}) RETURN s
}
MATCH (a:Ad {id: substring(s.node, 3)})
WHERE a.id IS NOT NULL
RETURN a.id AS id
ORDER BY EXISTS { (s)<-[:DECISION_EVENT]-() } DESC, a.status DESC, id
LIMIT 1
