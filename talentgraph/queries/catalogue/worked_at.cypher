// worked_at: Who worked at this organization?
// $organization: organization - an employer
// $limit: int = 50 - most rows to return
// Phrase: who worked at $organization
// Draws: [named, candidate] + positions
CALL () {
  MATCH (named:Organization {key: $organization}) RETURN named
  UNION ALL
  MATCH (named:Organization) WHERE toLower(named.name) = toLower($organization) RETURN named
}
WITH named LIMIT 1
MATCH (named)<-[:AT]-(position:Position)<-[:HELD]-(candidate)
WITH named, candidate, position ORDER BY position.start, position.key DESC
WITH named, candidate, collect(position) AS positions, collect(DISTINCT position.title) AS titles,
     min(position.start) AS start, max(position.end) AS end, max(position.is_current) AS is_current
RETURN candidate.id AS id, candidate.name AS name, titles, start, end, is_current
ORDER BY coalesce(end, '') DESC, id
LIMIT $limit
