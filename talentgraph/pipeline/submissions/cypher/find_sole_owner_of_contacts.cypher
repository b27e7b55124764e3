// The search ends at a second name, so an agency's address costs little however many CVs carry it.
UNWIND $contacts AS contact
CALL (contact) {
  CALL (contact) {
    MATCH (s:Submission {email: contact}) USING INDEX SEEK s:Submission(email, person)
    WHERE s.person IS NOT NULL RETURN s.person AS person
    UNION ALL
    MATCH (s:Submission {phone: contact}) USING INDEX SEEK s:Submission(phone, person)
    WHERE s.person IS NOT NULL RETURN s.person AS person
  }
  WITH DISTINCT person LIMIT 2
  RETURN collect(person) AS people
}
WITH contact, people WHERE size(people) = 1
RETURN contact, people[0] AS person
