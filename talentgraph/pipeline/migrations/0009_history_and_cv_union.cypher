CREATE INDEX submission_source_key IF NOT EXISTS FOR (s:Submission) ON (s.source_key);
CREATE INDEX submission_text_hash IF NOT EXISTS FOR (s:Submission) ON (s.text_hash);
CREATE INDEX submission_body_hash IF NOT EXISTS FOR (s:Submission) ON (s.body_hash);
CREATE INDEX candidate_unscorable IF NOT EXISTS FOR (c:Candidate) ON (c.unscorable);
// Each stored decision becomes the first event of its history.
MATCH (c:Candidate)-[decision:CONSIDERED_FOR]->(a:Ad)
MATCH (cv:Submission {key: 'cv:' + coalesce(decision.made_for, c.id)}), (ad:Submission {key: 'ad:' + a.id})
CALL (decision, cv, ad) {
  MERGE (cv)-[event:DECISION_EVENT {recorded_at: coalesce(decision.decided_at, 0.0)}]->(ad)
  ON CREATE SET event.action = coalesce(decision.verdict, 'noted'),
                event.note = coalesce(decision.note, ''), event.by = coalesce(decision.by, '')
} IN TRANSACTIONS OF 1000 ROWS;
MATCH (s:Submission) WHERE s.key IS NOT NULL AND s.read_at > timestamp() / 1000.0
SET s.read_at = timestamp() / 1000.0
SET s.received_at = CASE WHEN s.received_at > s.read_at THEN s.read_at ELSE s.received_at END
SET s.first_read_at = CASE WHEN s.first_read_at > s.read_at THEN s.read_at ELSE s.first_read_at END;
MATCH (c:Candidate) WHERE c.id IS NOT NULL AND (c.language <> 'en' OR NOT (c)-[:HAS]->())
CALL (c) { SET c.unscorable = true } IN TRANSACTIONS OF 1000 ROWS;
MATCH (rename:Correction {action: 'rename'})
WITH rename ORDER BY rename.made_at
WITH rename.entity AS key, head(collect(rename.wording)) AS base_name
MATCH (e:Entity {key: key}) WHERE e.base_name IS NULL
SET e.base_name = base_name;
