// All alerts of `$candidate`; or those due for delivery at `$due_at`; or else the pending ones.
MATCH (cv:Submission)-[alert:ALERT]->(s:Submission)
WHERE CASE
  WHEN $candidate IS NOT NULL THEN cv.node = 'cv:' + $candidate
  WHEN $due_at IS NOT NULL THEN alert.due_at <= $due_at
  ELSE alert.is_dismissed IS NULL AND ($ad IS NULL OR s.node = 'ad:' + $ad)
END
MATCH (c:Candidate {id: substring(cv.node, 3)}), (a:Ad {id: substring(s.node, 3)})
WHERE $candidate IS NOT NULL OR $due_at IS NOT NULL
   OR a.status = 'open' AND NOT EXISTS { (c)-[edge:CONSIDERED_FOR]->(a) WHERE edge.verdict IS NOT NULL }
WITH alert.id AS id, alert.kind AS kind, a.id AS ad, a.title AS ad_title, c.id AS candidate, c.name AS name,
     c.title AS title, alert.score AS score, alert.created_at AS created_at
WHERE created_at IS NOT NULL AND ad IS NOT NULL AND candidate IS NOT NULL  // It may have been deleted meanwhile.
RETURN id, kind, ad, ad_title, candidate, name, title, score, created_at
ORDER BY created_at DESC, score DESC, id
