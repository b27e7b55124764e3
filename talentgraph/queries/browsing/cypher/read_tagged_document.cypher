CALL () {
  MATCH (d:Ad {id: $id}) WHERE $kind = 'ad' RETURN d
  UNION ALL
  MATCH (d:Candidate {id: $id}) WHERE $kind = 'cv' RETURN d
}
RETURN d.name AS name, d.title AS title, d.text AS text, d.fields AS fields, [name IN $facts | d[name]] AS facts, COLLECT {
  MATCH (d)-[r:REQUIRES|HAS]->(e)
  WITH r, {key: e.key, name: e.name, need: r.need, starts: coalesce(r.starts, []), ends: coalesce(r.ends, [])} AS tag
  // Neo4j has no snapshot reads: a node that is deleted meanwhile is still found, without its properties.
  WHERE tag.key IS NOT NULL AND tag.name IS NOT NULL
  RETURN tag ORDER BY r.count DESC, toLower(tag.name)
} AS tags
