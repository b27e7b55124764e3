// A CV that does not state a value fails the filter on it.
MATCH (c:Candidate) WHERE c.id IN $ids
WITH c, [language IN $languages | {
  accepted: language.proficiencies,
  stated: [(c)-[r:HAS]->(e:Language) WHERE e.key IN language.keys | coalesce(r.proficiency, 'unstated')]
}] AS languages
RETURN c.id AS id, coalesce(c.place, '') AS place, coalesce(c.place_keys, []) AS place_keys, [failure IN [
  CASE WHEN $near IS NOT NULL AND NOT coalesce(point.distance(c.coordinates, point($near)) <= 1000 * $within, false)
       THEN 'near' END,
  CASE WHEN coalesce(c.years, 0) < $years THEN 'years' END,
  CASE WHEN coalesce(c.level, -1) < $level THEN 'level' END,
  CASE WHEN any(language IN languages WHERE language.stated = []) THEN 'languages'
       WHEN any(language IN languages WHERE none(level IN language.stated WHERE level IN language.accepted))
       THEN 'language_level' END,
  CASE WHEN size($sources) > 0 AND none(source IN $sources WHERE
         coalesce(toLower(toString(c.field_source)) = toLower(source), false)
         OR EXISTS { MATCH (s:Submission {node: 'cv:' + c.id}) WHERE left(s.key, size(source) + 4) = 'cv:' + source + ':' })
       THEN 'source' END,
  CASE WHEN coalesce(c.updated, '') < $updated_since THEN 'updated_since' END
] WHERE failure IS NOT NULL] AS failures
