MATCH (s:Submission)-[event:DECISION_EVENT]-() WHERE s.node IN $nodes
WITH DISTINCT event
MATCH (ad:Ad {id: substring(endNode(event).node, 3)})
WITH event, ad, substring(startNode(event).node, 3) AS candidate
WHERE candidate IS NOT NULL AND event.action IS NOT NULL  // It may have been deleted meanwhile.
RETURN ad.id AS ad, ad.title AS ad_title, candidate,
       event.action AS action, event.note AS note, event.by AS by, event.recorded_at AS recorded_at,
       event.stage AS stage
ORDER BY recorded_at, ad, candidate
