// title_steps: Which jobs lead to this one, and which follow it?
// $title: title - a job title
// $seniority: seniority = any - its grade
// $limit: int = 20 - most rows to return
// Phrase: jobs before and after $title
// Draws: other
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
WITH pair[0] AS candidate, pair[1] AS positions, weight
WITH candidate, positions, weight, COLLECT {
  MATCH (candidate)-[:HELD]->(job) WHERE job.first_month IS NOT NULL
  RETURN job ORDER BY job.first_month, job.last_month, job.key DESC
} AS jobs
UNWIND [index IN range(0, size(jobs) - 1) WHERE jobs[index] IN positions] AS index
UNWIND [{step: 'before', index: index - 1}, {step: 'after', index: index + 1}] AS next
WITH candidate, weight, next.step AS step, jobs[next.index] AS job
// The same title at another grade is a step.
WHERE next.index >= 0 AND NOT (job IN positions AND job.seniority = jobs[index].seniority)
MATCH (job)-[:HAS_TITLE]->(title)
WITH weight, step, coalesce([(title)-[:KIND_OF]->(common) | common][0], title) AS other, job.seniority AS seniority,
     job.title AS wording, collect(candidate) AS holders
ORDER BY size(holders) DESC, size(wording), wording
WITH weight, step, other, seniority, collect(wording) AS wordings, collect(holders) AS holder_lists
// A Title's name can lack the grade, which the most frequent wording then supplies.
RETURN step,
       CASE WHEN seniority = 'mid' OR any(wording IN wordings WHERE toLower(wording) = toLower(other.name))
         THEN other.name ELSE wordings[0] END AS title,
       weight * COUNT { UNWIND holder_lists AS holders UNWIND holders AS holder RETURN DISTINCT holder } AS candidates,
       weight > 1 AS is_estimate
ORDER BY candidates DESC, step, title
LIMIT $limit
