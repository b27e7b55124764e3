MATCH (ad:Submission {key: $ad})
MATCH (cv:Submission) WHERE cv.key IN $cvs
WITH cv, ad, COLLECT {
  MATCH (:Submission {node: cv.node})-[earlier:DECISION_EVENT]->(:Submission {node: ad.node})
  RETURN earlier ORDER BY earlier.recorded_at DESC
} AS history
WHERE $event.action <> 'applied'
   OR none(earlier IN history WHERE earlier.action = 'applied' AND startNode(earlier) = cv)
// A withdrawal belongs to the CV whose verdict it ends, which matters once a merge is undone.
WITH ad, history[0].recorded_at AS last, coalesce([
  earlier IN history WHERE $event.action = 'withdrawn' AND NOT earlier.action IN ['noted', 'applied']
  | startNode(earlier)
][0], cv) AS subject
CREATE (subject)-[event:DECISION_EVENT $event]->(ad)
// The timestamp orders the history, so it is later than the last one whatever the machines' clocks say.
SET event.recorded_at = CASE WHEN last >= event.recorded_at THEN last + 0.001 ELSE event.recorded_at END
