// No rows before the first training.
MATCH (state:Embedding {name: 'node2vec'}) WHERE state.run IS NOT NULL
OPTIONAL MATCH (g:TalentGraph {id: 'graph'})
WITH state.run + coalesce(g.restore_id, '') AS cache_key
CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND d.id IN $ids RETURN d
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND d.id IN $ids RETURN d
}
MATCH (d)-[edge:REQUIRES|HAS]->(e)
WITH cache_key, d, edge, e, CASE WHEN NOT e:Common THEN {
  key: e.key, parents: [(e)-[:KIND_OF]->(parent:Entity) | parent.key], needs_vector: $is_stale OR e.embedding IS NULL
} END AS rare_entity
RETURN cache_key, d.id AS id, collect(e.key) AS keys, collect(coalesce(edge.count, 1)) AS counts,
       collect(rare_entity) AS rare_entities
ORDER BY id
