// former_colleagues: Who worked for the same employer as this candidate, at the same time?
// $candidate: candidate - the candidate's id
// $limit: int = 50 - most rows to return
// Phrase: colleagues of $candidate
// Draws: [colleague, employer] + own_positions + positions
MATCH (candidate:Candidate {id: $candidate})-[:HELD]->(own)-[:AT]->(employer)
MATCH (employer)<-[:AT]-(position:Position)
WHERE position.first_month <= own.last_month AND own.first_month <= position.last_month
MATCH (position)<-[:HELD]-(colleague) WHERE colleague <> candidate
WITH colleague, employer, collect(DISTINCT own) AS own_positions, collect(DISTINCT position) AS positions, collect(range(
  CASE WHEN own.first_month > position.first_month THEN own.first_month ELSE position.first_month END,
  CASE WHEN own.last_month < position.last_month THEN own.last_month ELSE position.last_month END
)) AS overlaps
WITH colleague, employer, own_positions, positions, CASE size(overlaps) WHEN 1 THEN size(overlaps[0])
     ELSE size(COLLECT { UNWIND overlaps AS overlap UNWIND overlap AS month RETURN DISTINCT month }) END AS months
ORDER BY months DESC, colleague.id, employer.name
LIMIT $limit
CALL (positions) {
  UNWIND positions AS position
  WITH position ORDER BY position.start, position.key DESC
  RETURN collect(DISTINCT position.title) AS titles
}
RETURN colleague.id AS id, colleague.name AS name, employer.name AS organization, titles, months
ORDER BY months DESC, id, organization
