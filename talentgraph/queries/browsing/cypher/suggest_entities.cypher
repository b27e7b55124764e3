// Entities with a word that starts with $prefix, by document frequency. An exact match comes first.
WITH ' ' + $prefix AS word_start
CALL (word_start) {
  MATCH (e:Entity) WHERE e.key IN $corrected_keys RETURN e
  UNION
  MATCH (e:Entity) WHERE e.search_name CONTAINS $prefix AND ' ' + e.search_name CONTAINS word_start RETURN e
}
WITH e WHERE e.key STARTS WITH $label
WITH e, COUNT { (e)<-[:REQUIRES|HAS]-() } AS documents
ORDER BY e.key IN $keys AND documents > 1 DESC, documents DESC, e.key
LIMIT $limit
WITH e.key AS id, e.name AS name, documents
WHERE id IS NOT NULL AND name IS NOT NULL  // It may have been deleted meanwhile.
RETURN id, name, replace(split(id, ':')[0], '_', ' ') + ' · ' + documents AS detail
