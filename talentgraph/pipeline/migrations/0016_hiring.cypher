// A saved candidate is in the first stage, and a dismissed one in the last.
MATCH (:Candidate)-[edge:CONSIDERED_FOR]->(:Ad) WHERE edge.stage IS NULL
SET edge.applied = false, edge.stage = CASE edge.verdict WHEN 'dismissed' THEN 'rejected' ELSE 'new' END;
CREATE CONSTRAINT saved_preferences_key IF NOT EXISTS FOR (p:SavedPreferences) REQUIRE p.key IS UNIQUE;
CREATE CONSTRAINT ranking_id IF NOT EXISTS FOR (r:Ranking) REQUIRE r.id IS UNIQUE;
CREATE INDEX submission_is_new IF NOT EXISTS FOR (s:Submission) ON (s.is_new);
