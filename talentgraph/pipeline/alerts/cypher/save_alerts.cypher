CALL () {
  UNWIND $checked AS row
  MATCH (s:Submission {key: row.key}) WHERE s.digest = row.digest
  REMOVE s.is_new
}
UNWIND $alerts AS alert
MATCH (ad:Submission {key: 'ad:' + alert.ad})
MATCH (cv:Submission {node: 'cv:' + alert.candidate, shown: true})
// A CV that was there before the ad is no news for it.
WHERE (alert.kind = 'new_ad' OR cv.received_at > ad.first_read_at)
  AND NOT EXISTS { (:Submission {node: cv.node})-[:ALERT]->(:Submission {node: ad.node}) }
CREATE (cv)-[:ALERT {id: alert.id, kind: alert.kind, score: alert.score, created_at: $now, due_at: $now}]->(ad)
RETURN count(*) AS count
