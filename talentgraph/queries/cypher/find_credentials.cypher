CALL () {
  MATCH (e:Entity&Credential) WHERE e.key IN $keys RETURN e
  UNION
  MATCH (e:Credential) WHERE e.search_name CONTAINS $substring AND e.search_name =~ $pattern RETURN e
}
RETURN e.key AS key, e.name AS name, e.key IN $keys AS is_exact, COUNT { (e)<-[:HAS]-() } AS degree
ORDER BY is_exact DESC, degree DESC, key
LIMIT $limit
