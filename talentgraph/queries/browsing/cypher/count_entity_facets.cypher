CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND d.id IN $ids RETURN d
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND d.id IN $ids RETURN d
}
WITH d ORDER BY d.id
WITH collect(d) AS documents
CALL (documents) {
  UNWIND [index IN range(0, size(documents) - 1, 1 + size(documents) / $sample_size) | documents[index]] AS d
  MATCH (d)-[:REQUIRES|HAS]->(e)
  // Most entities occur once, and in a long list those are not worth reading.
  WITH e, count(*) AS frequency WHERE frequency > 1 OR size(documents) < $sample_size
  WITH e, frequency, e.key AS key ORDER BY frequency DESC, key
  WITH split(key, ':')[0] AS group, collect(e)[..$limit] AS most_frequent
  UNWIND most_frequent AS e
  RETURN collect(e) AS facets
}
WITH documents, facets, COLLECT { UNWIND facets AS e MATCH (e)<-[:KIND_OF*0..1]-(subtype) RETURN subtype } AS subtypes
CALL (documents, subtypes) {
  UNWIND documents AS d
  MATCH (d)-[:REQUIRES|HAS]->(subtype) WHERE subtype IN subtypes
  RETURN subtype, collect(d) AS linked_documents
}
MATCH (subtype)-[:KIND_OF*0..1]->(e) WHERE e IN facets
UNWIND linked_documents AS d
WITH e, count(DISTINCT d) AS documents
WITH e.key AS key, e.name AS name, documents
WHERE key IS NOT NULL AND name IS NOT NULL  // It may have been deleted meanwhile.
RETURN key, split(key, ':')[0] AS group, name, documents
