// sources_of_title: Which employers and schools do people come from into this job?
// $title: title - a job title
// $seniority: seniority = any - its grade
// $limit: int = 20 - most rows to return
// Phrase: employers and schools that feed $title
// Draws: source
CALL () {
  MATCH (named:Entity&Title {key: $title}) RETURN named
  UNION ALL
  MATCH (named:Title) WHERE toLower(named.name) = toLower($title)
  RETURN named ORDER BY COUNT { (named)--() } DESC, named.key
}
WITH named LIMIT 1
MATCH (named)<-[:KIND_OF*0..1]-(:Entity)<-[:HAS_TITLE]-(position:Position)<-[:HELD]-(candidate)
WHERE $seniority = 'any' OR position.seniority = $seniority
WITH candidate, collect(position) AS positions
// Of more than 2,000 candidates, an even sample is read, and each of them counts `weight` times.
WITH collect([candidate, positions]) AS pairs
WITH pairs, CASE WHEN size(pairs) > 2000 THEN size(pairs) / 1000 ELSE 1 END AS weight
UNWIND [index IN range(weight - 1, size(pairs) - 1, weight) | pairs[index]] AS pair
UNWIND pair[1] AS position
WITH pair[0] AS candidate, weight, min(position.start) AS start
CALL (candidate, start) {
  MATCH (candidate)-[:HELD]->(job) WHERE job.start < start
  WITH job ORDER BY job.start DESC, job.end DESC, job.key LIMIT 1
  MATCH (job)-[:AT]->(source)
  RETURN source, 'employer' AS type
  UNION
  MATCH (candidate)-[:STUDIED]->(education)-[:AT]->(source)
  WHERE coalesce(education.end <= left(start, 4), coalesce(education.status, '') <> 'in_progress')
  RETURN source, 'school' AS type
}
WITH source, type, sum(weight) AS candidates, max(weight) > 1 AS is_estimate
RETURN source.name AS organization, type, candidates, is_estimate
ORDER BY candidates DESC, type, organization
LIMIT $limit
