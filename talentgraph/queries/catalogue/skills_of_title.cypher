// skills_of_title: Which skills do the ads and CVs with this title name?
// $title: title - a job title
// $limit: int = 20 - most rows to return
// Phrase: skills of $title
// Draws: skill
CALL () {
  MATCH (named:Entity&Title {key: $title}) RETURN named
  UNION ALL
  MATCH (named:Title) WHERE toLower(named.name) = toLower($title)
  RETURN named ORDER BY COUNT { (named)--() } DESC, named.key
}
WITH named LIMIT 1
MATCH (named)<-[:KIND_OF*0..1]-(:Entity)<-[:REQUIRES|HAS]-(document)
// Of more than 600 ads, or CVs, an even sample is read, and each of its documents counts `step` times.
WITH document:Ad AS is_ad, collect(DISTINCT document) AS documents
WITH is_ad, documents, CASE WHEN size(documents) > 600 THEN size(documents) / 300 ELSE 1 END AS step
WITH is_ad, step, [index IN range(step - 1, size(documents) - 1, step) | documents[index]] AS sample
CALL (sample, step) {
  UNWIND sample AS document
  WITH document, coalesce([(document)-[:REPOST_OF]->(reposted) | reposted][0], document) AS original
  MATCH (document)-[:REQUIRES|HAS]->(mentioned)
  WITH mentioned, collect(original) AS originals
  OPTIONAL MATCH (mentioned)-[:KIND_OF]->(common)
  WITH originals, coalesce(common, mentioned) AS skill
  WHERE skill:TechnicalSkill|SoftSkill
  WITH skill, collect(originals) AS lists, sum(size(originals)) AS mentions
  ORDER BY mentions DESC, CASE step WHEN 1 THEN skill.name END
  LIMIT 200 + 5 * $limit
  UNWIND lists AS originals
  UNWIND originals AS original
  RETURN skill, count(DISTINCT original) AS sample_count
}
WITH skill, sum(sample_count * step) AS documents, sum(CASE WHEN is_ad THEN sample_count * step ELSE 0 END) AS ads,
     max(step) > 1 AS is_estimate
WITH skill, documents, ads, is_estimate ORDER BY documents DESC, skill.name, skill:SoftSkill DESC
LIMIT $limit
RETURN skill.name AS skill, split(skill.key, ':')[0] AS type, ads, documents - ads AS candidates, is_estimate
