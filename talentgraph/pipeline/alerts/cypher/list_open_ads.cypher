MATCH (a:Ad {status: 'open'}) WHERE coalesce(a.expires >= toString(date()), true)
MATCH (s:Submission {key: 'ad:' + a.id})
WITH a, s, EXISTS { (:SavedPreferences {key: s.key}) } AS has_preferences
WITH a, s, has_preferences,
     has_preferences OR a.id STARTS WITH 'written:' OR EXISTS { (a)<-[:CONSIDERED_FOR]-() } AS is_active
WHERE is_active OR NOT EXISTS { (a)-[:REPOST_OF]->(:Ad {status: 'open'}) }
RETURN a.id AS id, coalesce(s.first_read_at, 0) AS first_read_at, has_preferences
ORDER BY is_active DESC, first_read_at DESC
