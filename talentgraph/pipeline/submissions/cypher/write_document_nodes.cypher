// Replaces each document's properties, deletes its edges to entities, and returns the posting and entities that it had before.
// `written_at` increases even if the machines' clocks disagree, since the matching index follows it.
MATCH (g:TalentGraph {id: 'graph'})
SET g.written_at = CASE WHEN g.written_at >= $now THEN g.written_at + 0.001 ELSE $now END
WITH g.written_at AS written_at
UNWIND $documents AS row
CALL (row) {
  WITH row WHERE row.kind = 'ad' MERGE (d:Ad {id: row.properties.id}) RETURN d
  UNION ALL
  WITH row WHERE row.kind = 'cv' MERGE (d:Candidate {id: row.properties.id}) RETURN d
}
WITH d, row, written_at, d {.status, .closed_because, .unlisted_since, .posting} AS before
SET d = row.properties, d.written_at = written_at
WITH d, row, before
CALL (d, before) {
  // An ad stays closed, unless it was closed for a date that has now moved.
  WITH d, before, before.status = 'closed' AND coalesce(before.closed_because, '') <> 'expired' AS stays_closed
  WHERE d:Ad
  SET d.unlisted_since = before.unlisted_since,
      d.status = CASE WHEN stays_closed OR d.expires < $today THEN 'closed' ELSE 'open' END,
      d.closed_because = CASE WHEN stays_closed THEN before.closed_because WHEN d.expires < $today THEN 'expired' END
}
CALL (d) {
  MATCH (d)-[old:REQUIRES|HAS]->(e:Entity)
  DELETE old
  RETURN collect(e.key) AS entities
}
RETURN row.key AS key, elementId(d) AS element_id, before.posting AS posting, entities
