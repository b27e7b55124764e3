// skills_together: Which skills go together with this one?
// $skill: entity - a skill, or any other entity
// $limit: int = 20 - most rows to return
// Phrase: skills that go with $skill
// Draws: other
CALL () {
  MATCH (named:Entity {key: $skill}) RETURN named
  UNION ALL
  MATCH (named:Entity) WHERE toLower(named.name) = toLower($skill)
  RETURN named ORDER BY COUNT { (named)--() } DESC, named.key
}
WITH named LIMIT 1
MATCH (named)<-[:KIND_OF*0..1]-(:Entity)<-[:REQUIRES|HAS]-(document)
WHERE document:Candidate OR NOT (document)-[:REPOST_OF]->()
WITH named, collect(DISTINCT document) AS documents
// Of more than 1,000 documents, an even sample is read, and each of its documents counts `step` times.
WITH named, documents, size(documents) AS total, CASE WHEN size(documents) > 1000 THEN size(documents) / 400 ELSE 1 END AS step
WITH named, total, step, [index IN range(step - 1, total - 1, step) | documents[index]] AS sample
CALL (named, sample, total, step) {
  UNWIND sample AS document
  MATCH (document)-[:REQUIRES|HAS]->(mentioned)
  WITH mentioned, collect(document) AS holders
  OPTIONAL MATCH (mentioned)-[:KIND_OF]->(common)
  WITH holders, coalesce(common, mentioned) AS other
  WHERE other:TechnicalSkill|SoftSkill AND other <> named
  WITH other, collect(holders) AS lists, sum(size(holders)) AS mentions
  // Slices replace LIMIT, whose rows would each hold `sample`.
  ORDER BY mentions DESC, CASE step WHEN 1 THEN other.key END
  WITH collect([other, lists])[..200 + 5 * $limit] AS pairs
  UNWIND pairs AS pair
  WITH pair[0] AS other, step * COUNT { UNWIND pair[1] AS holders UNWIND holders AS holder RETURN DISTINCT holder } AS together
  // Neo4j stores these numbers of edges. A KIND_OF phrase is in about one document.
  WITH other, together, COUNT { (other)<-[:HAS]-() } + COUNT { (other)<-[:REQUIRES]-() } + COUNT { (other)<-[:KIND_OF]-() } AS edges
  ORDER BY 1.0 * together / (total + edges) DESC, other.key
  RETURN collect({other: other, together: together, edges: edges})[..10 + 2 * $limit] AS rows
}
UNWIND rows AS row
WITH row.other AS other, row.together AS together, row.edges AS edges, total, step > 1 OR row.edges > 2000 AS is_estimate
WITH other, together, total, is_estimate, CASE WHEN NOT is_estimate THEN COUNT {
  MATCH (other)<-[:KIND_OF*0..1]-()<-[:REQUIRES|HAS]-(document)
  WITH DISTINCT document WHERE document:Candidate OR NOT (document)-[:REPOST_OF]->()
  RETURN document
} WHEN edges > together THEN edges ELSE together END AS frequency
// The Jaccard index of the two document sets, so that a very frequent skill does not lead every list.
RETURN other.name AS skill, together, round(1.0 * together / total, 3) AS share,
       round(1.0 * together / (total + frequency - together), 3) AS overlap, is_estimate
ORDER BY overlap DESC, skill
LIMIT $limit
