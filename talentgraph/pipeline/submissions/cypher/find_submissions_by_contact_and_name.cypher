UNWIND $pairs AS pair
CALL (pair) {
  MATCH (s:Submission {email: pair[0], person: pair[1]}) USING INDEX SEEK s:Submission(email, person) RETURN s
  UNION ALL
  MATCH (s:Submission {phone: pair[0], person: pair[1]}) USING INDEX SEEK s:Submission(phone, person) RETURN s
}
RETURN s.key AS key
