// recent_experience: Who has this many recent years of a skill?
// $skill: entity - a skill, or any other entity
// $years: int = 3 - fewest years with it
// $gap: int = 2 - most years without it, up to today
// $limit: int = 50 - most rows to return
// Phrase: who has $years recent years of $skill
// Draws: [named, candidate]
CALL () {
  MATCH (named:Entity {key: $skill}) RETURN named
  UNION ALL
  MATCH (named:Entity) WHERE toLower(named.name) = toLower($skill)
  RETURN named ORDER BY COUNT { (named)--() } DESC, named.key
}
WITH named LIMIT 1
MATCH (named)<-[:KIND_OF*0..1]-(entity)
WITH named, entity, entity.key AS key
MATCH (entity)<-[has:HAS]-(candidate) WHERE has.months > 0
WITH named, candidate, collect(key) AS keys, sum(has.months) AS total_months, max(has.last_used) AS last_used
WHERE total_months >= 12 * $years
// Only the positions of those with the latest and then the longest use are read.
WITH named, candidate, keys, total_months
ORDER BY last_used DESC, total_months >= 12 * ($years + $gap) DESC,
         CASE WHEN last_used = 'present' THEN left(candidate.updated, 7) END DESC, total_months DESC
WITH named, collect([candidate, keys, total_months]) AS rows
UNWIND rows[..500 + $limit] AS row
WITH named, row[0] AS candidate, row[1] AS keys, row[2] AS total_months, size(rows) > 500 + $limit AS is_estimate
// The months in the last $years + $gap years. `counted_to` makes overlapping positions count once.
WITH named, candidate, total_months, is_estimate, reduce(
  state = {months: 0, counted_to: 12 * (date().year - $years - $gap) + date().month - 1},
  position IN COLLECT {
    MATCH (candidate)-[:HELD]->(position) WHERE any(key IN keys WHERE key IN position.entity_keys)
    RETURN position ORDER BY position.first_month
  } | CASE WHEN position.last_month > state.counted_to THEN {
    months: state.months + 1 + position.last_month
      - CASE WHEN position.first_month > state.counted_to THEN position.first_month ELSE state.counted_to + 1 END,
    counted_to: position.last_month,
    end: position.end
  } ELSE state END
) AS recent
WHERE recent.months >= 12 * $years
WITH named, candidate, recent, is_estimate ORDER BY recent.months DESC, recent.end DESC, total_months DESC, candidate.id
LIMIT $limit
RETURN candidate.id AS id, candidate.name AS name, candidate.title AS title,
       round(recent.months / 12.0, 1) AS recent_years, recent.end AS last_used, is_estimate
