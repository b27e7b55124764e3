// shortlist: Who meets the most of this ad's requirements? A plain count in Cypher; `match` ranks better.
// $ad: ad - the ad's id
// $limit: int = 10 - most rows to return
// Phrase: shortlist for $ad
// Draws: [candidate] + [(:Ad {id: $ad})-[:REQUIRES]->(entity) | entity]
MATCH (:Ad {id: $ad})-[requires:REQUIRES]->(mentioned:Entity)
WITH requires, coalesce([(mentioned)-[:KIND_OF]->(common) | common][0], mentioned) AS entity ORDER BY entity.name
// The alternatives of one requirement share a choice, and a level is a minimum.
WITH coalesce(requires.choice, entity.key) AS requirement, collect(DISTINCT entity) AS options, max(requires.need) AS need
WITH options, need, COLLECT {
  UNWIND options AS option
  MATCH (option)<-[:KIND_OF*0..1]-(:Entity)<-[:HAS]-(candidate) RETURN candidate
  UNION
  UNWIND [option IN options WHERE option.level IS NOT NULL] AS option
  MATCH (higher:EducationLevel) WHERE higher.level >= option.level
  WITH DISTINCT higher
  MATCH (higher)<-[:HAS]-(candidate) RETURN candidate
} AS qualified
// A rare requirement weighs more than a common one, and a preferred one half.
WITH qualified, reduce(text = options[0].name, option IN tail(options) | text + ' or ' + option.name) AS name,
     log(1 + COUNT { (:Candidate) } / (1.0 + size(qualified))) * CASE need WHEN 'required' THEN 1 ELSE 0.5 END AS weight
ORDER BY name
WITH collect({name: name, weight: weight, qualified: qualified}) AS requirements, sum(weight) AS total
WITH requirements, total, COLLECT {
  MATCH (:Ad {id: $ad})<-[:CONSIDERED_FOR {verdict: 'dismissed'}]-(candidate) RETURN candidate
  UNION ALL
  MATCH (candidate:Candidate) WHERE candidate.unscorable IS NOT NULL RETURN candidate
} AS excluded
UNWIND requirements AS requirement
WITH requirement.name AS name, requirement.weight / total AS weight, requirement.qualified AS qualified, excluded
// The group of null collects all names. As a grouping key, they would be hashed for each row.
UNWIND [null] + [candidate IN qualified WHERE NOT candidate IN excluded] AS candidate
WITH candidate, sum(weight) AS share, collect(name) AS met
// Ids break ties, and are read only for the best.
ORDER BY share DESC, candidate DESC LIMIT 2001 + $limit
WITH collect({candidate: candidate, score: round(share, 3), met: met}) AS rows
UNWIND tail(rows) AS row
WITH row.candidate AS candidate, rows[0].met AS names, row.score AS score, row.met AS met
ORDER BY score DESC, candidate.id
LIMIT $limit
RETURN candidate.id AS id, candidate.name AS name, score, met, [name IN names WHERE NOT name IN met] AS missing
