// supply_and_demand: Which skills do open ads ask for, and how many candidates have them?
// $type: type = technical_skill - the type of entity to count
// $limit: int = 20 - most rows to return
// Phrase: most wanted $type
// Draws: entity
MATCH (ad:Ad {status: 'open'}) WHERE ad.expires IS NULL OR ad.expires >= toString(date())
WITH ad, coalesce([(ad)-[:REPOST_OF]->(original) | original][0], ad) AS job
MATCH (ad)-[:REQUIRES]->(mentioned)
WITH mentioned, collect(job) AS jobs WHERE mentioned.key STARTS WITH $type + ':'
WITH jobs, coalesce([(mentioned)-[:KIND_OF]->(common) | common][0], mentioned) AS entity
UNWIND jobs AS job
WITH entity, count(DISTINCT job) AS ads
ORDER BY ads DESC, entity.name, entity.key
LIMIT $limit
// An education level is a minimum, so every higher level counts as supply.
WITH entity, ads, COUNT {
  MATCH (entity)<-[:KIND_OF*0..1]-(:Entity)<-[:HAS]-(candidate) RETURN candidate
  UNION
  UNWIND [level IN [entity.level] WHERE level IS NOT NULL] AS level
  MATCH (higher:EducationLevel) WHERE higher.level >= level
  WITH DISTINCT higher
  MATCH (higher)<-[:HAS]-(candidate) RETURN candidate
} AS candidates
RETURN entity.name AS name, ads, candidates, round(1.0 * candidates / ads, 2) AS candidates_per_ad, entity.key AS key
ORDER BY ads DESC, name, key
