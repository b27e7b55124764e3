// The documents that were written at `$since` or later, oldest first, and the count of all.
CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND d.written_at >= $since RETURN d
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND d.written_at >= $since RETURN d
}
WITH d.id AS id, d.written_at AS written_at WHERE id IS NOT NULL
WITH id, written_at ORDER BY written_at
WITH collect([id, written_at]) AS versions
RETURN versions, CASE $kind WHEN 'ad' THEN COUNT { (:Ad) } ELSE COUNT { (:Candidate) } END AS count,
       COLLECT { MATCH (g:TalentGraph {id: 'graph'}) RETURN g.restore_id }[0] AS restore_id
