UNWIND $nodes AS node
CALL (node) {
  MATCH (:Ad {id: substring(node, 3)})<-[edge:CONSIDERED_FOR]-(:Candidate) WHERE node STARTS WITH 'ad:' RETURN edge
  UNION ALL
  MATCH (:Candidate {id: substring(node, 3)})-[edge:CONSIDERED_FOR]->(:Ad) WHERE node STARTS WITH 'cv:' RETURN edge
}
WITH DISTINCT edge
DELETE edge
WITH count(*) AS deleted
UNWIND $decisions AS decision
MATCH (candidate:Candidate {id: decision.candidate}), (ad:Ad {id: decision.ad})
CREATE (candidate)-[edge:CONSIDERED_FOR]->(ad)
SET edge = decision {.verdict, .note, .by, .decided_at, .stage, .applied}
