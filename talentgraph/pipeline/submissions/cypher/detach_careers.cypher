CALL () {
  MATCH (c:Candidate)-[:HELD|STUDIED]->(entry:Position|Education) WHERE c.id IN $cv_ids
  WITH entry, [(entry)-[:AT|HAS_TITLE|IN_FIELD]->(target) | target] AS targets
  DETACH DELETE entry
  WITH targets
  UNWIND targets AS target
  RETURN target
  UNION
  MATCH (c:Candidate)-[r:LISTS]->(target) WHERE c.id IN $cv_ids
  DELETE r
  RETURN target
  UNION
  MATCH (a:Ad)-[r:POSTED_BY]->(target) WHERE a.id IN $ad_ids
  DELETE r
  RETURN target
}
RETURN collect(CASE WHEN target:Entity THEN target.key END) AS entities,
       collect(CASE WHEN target:Organization THEN target.key END) AS organizations
