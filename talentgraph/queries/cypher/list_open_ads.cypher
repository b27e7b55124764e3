// The ads that were last worked on come first, then the newest.
MATCH (a:Ad {status: 'open'})
WHERE coalesce(a.expires >= toString(date()), true)
OPTIONAL MATCH (saved:SavedPreferences {key: 'ad:' + a.id})
OPTIONAL MATCH (a)<-[edge:CONSIDERED_FOR]-()
WITH a, saved, collect(edge.stage) AS stages, max(edge.decided_at) AS decided_at
WITH a, stages, reduce(
  latest = 0.0, time IN [decided_at, saved.saved_at, CASE WHEN a.id STARTS WITH 'written:' THEN a.written_at END]
  | CASE WHEN time > latest THEN time ELSE latest END
) AS active_at
WHERE active_at > 0 OR NOT EXISTS { (a)-[:REPOST_OF]->(:Ad {status: 'open'}) }
WITH a.id AS id, stages ORDER BY active_at DESC, coalesce(a.posted, '') DESC, a.written_at DESC, id
WITH collect({id: id, stages: stages}) AS ads
RETURN size(ads) AS total, ads[$offset..$offset + $limit] AS ads
