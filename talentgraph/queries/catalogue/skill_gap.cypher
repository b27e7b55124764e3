// skill_gap: What does this ad ask for that this candidate lacks?
// $candidate: candidate - the candidate's id
// $ad: ad - the ad's id
// Phrase: gap between $candidate and $ad
// Draws: options
MATCH (candidate:Candidate {id: $candidate})
// This compares tags, for Browser and Bloom. talentgraph lists the gaps that `why` finds, with `related` from here.
MATCH (:Ad {id: $ad})-[requires:REQUIRES]->(entity:Entity)
WITH candidate, requires, entity ORDER BY coalesce(requires.starts[0], -1), entity.key
// The alternatives of one requirement share a choice, and a level is a minimum.
WITH candidate, coalesce(requires.choice, entity.key) AS requirement, collect(entity) AS options, max(requires.need) AS need
WHERE NOT EXISTS {
  MATCH (candidate)-[:HAS]->(held:Entity)-[:KIND_OF*0..1]->(covered)
  WHERE any(option IN options WHERE covered = option OR held.level >= option.level)
}
RETURN reduce(text = options[0].name, option IN tail(options) | text + ' or ' + option.name) AS missing,
       split(options[0].key, ':')[0] AS type, need,
       COLLECT {
         UNWIND options AS option
         MATCH (candidate)-[:HAS]->(:Entity)-[:KIND_OF*0..1]->(similar:Entity)-[:KIND_OF|RELATED_TO]-(option)
         RETURN DISTINCT similar.name ORDER BY similar.name
       } AS related
ORDER BY need DESC, type DESC, missing
