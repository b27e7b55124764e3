// entities_like: Which entities occur in the most similar contexts to this one?
// $entity: entity - a skill, title, language, field or level
// $same_type: bool = true - leave out entities of other types
// $limit: int = 10 - most rows to return
// Phrase: entities like $entity
// Draws: [named, other]
CALL () {
  MATCH (named:Entity {key: $entity}) RETURN named
  UNION ALL
  MATCH (named:Entity) WHERE toLower(named.name) = toLower($entity)
  RETURN named ORDER BY COUNT { (named)--() } DESC, named.key
}
WITH named LIMIT 1
// A rare entity has no trained embedding, so its KIND_OF parent's is used, or else its document's.
WITH named, CASE WHEN named:Common THEN named ELSE coalesce(
  [(named)-[:KIND_OF]->(common:Common) | common][0],
  COLLECT { MATCH (named)<-[:REQUIRES|HAS]-(document) RETURN document ORDER BY document.id }[0]
) END AS centre
CALL db.index.vector.queryNodes('entity_embedding', 500 + 20 * $limit, centre.embedding) YIELD node AS other
WITH named, centre, other, split(other.key, ':')[0] AS type, COUNT { (other)<-[:REQUIRES|HAS]-() } AS documents
WHERE other <> named AND documents > 1 AND (NOT $same_type OR named.key STARTS WITH type)
RETURN other.name AS name, type, documents,
       round(2 * vector.similarity.cosine(centre.embedding, other.embedding) - 1, 3) AS similarity
ORDER BY similarity DESC, other.key
LIMIT $limit
