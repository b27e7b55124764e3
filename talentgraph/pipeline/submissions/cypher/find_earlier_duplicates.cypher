// For each record, an earlier one that it would have been merged with if it had no id of its own.
MATCH (given:Submission) WHERE given.key IN $keys
CALL (given) {
  CALL (given) {
    MATCH (s:Submission {content: given.content}) RETURN s
    UNION ALL
    MATCH (s:Submission {email: given.email, person: given.person}) USING INDEX SEEK s:Submission(email, person) RETURN s
    UNION ALL
    MATCH (s:Submission {phone: given.phone, person: given.person}) USING INDEX SEEK s:Submission(phone, person) RETURN s
  }
  WITH s WHERE s.node <> given.node AND s.first_read_at <= given.first_read_at
  RETURN s.node AS node LIMIT 1
}
RETURN given.key AS key, node
