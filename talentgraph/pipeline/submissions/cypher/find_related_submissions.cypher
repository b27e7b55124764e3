// Two records with ids of their own are never merged automatically, so they are not related.
// A person's CVs share their values, so each distinct value is looked up once.
MATCH (given:Submission) WHERE given.key IN $keys
WITH given.has_own_id AS has_own_id, collect(DISTINCT given.node) AS nodes, collect(DISTINCT given.content) AS contents,
     collect(DISTINCT [given.email, given.person]) AS emails, collect(DISTINCT [given.phone, given.person]) AS phones
CALL (has_own_id, nodes, contents, emails, phones) {
  UNWIND nodes AS node MATCH (s:Submission {node: node}) RETURN s
  UNION ALL
  CALL (contents, emails, phones) {
    UNWIND contents AS content MATCH (s:Submission {content: content}) RETURN s
    UNION ALL
    UNWIND emails AS pair MATCH (s:Submission {email: pair[0], person: pair[1]}) USING INDEX SEEK s:Submission(email, person) RETURN s
    UNION ALL
    UNWIND phones AS pair MATCH (s:Submission {phone: pair[0], person: pair[1]}) USING INDEX SEEK s:Submission(phone, person) RETURN s
  }
  WITH s WHERE NOT (s.has_own_id AND has_own_id)
  RETURN s
}
WITH DISTINCT s
RETURN s {.*, extraction: null}
