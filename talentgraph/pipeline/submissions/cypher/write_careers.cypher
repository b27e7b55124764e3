// An organization keeps the shortest and then the alphabetically first of its names, as an entity does.
CALL () {
  UNWIND $organizations AS row
  WITH row.key AS key, min([size(row.name), row.name]) AS name
  MERGE (o:Organization {key: key})
  WITH o, name WHERE o.name IS NULL OR name < [size(o.name), o.name]
  SET o.name = name[1]
}
CALL () {
  UNWIND $ads AS row
  MATCH (a:Ad {id: row.id})
  MATCH (o:Organization {key: row.organization.key})
  CREATE (a)-[:POSTED_BY]->(o)
}
CALL () {
  MATCH (e:Entity) WHERE e.key IN $credentials
  SET e:Credential
}
UNWIND $cvs AS cv
MATCH (c:Candidate {id: cv.id})
CALL (c, cv) {
  UNWIND cv.credentials AS row
  MATCH (e:Entity {key: row.entity})
  SET e:Credential
  CREATE (c)-[r:LISTS]->(e)
  SET r = row.properties
}
UNWIND cv.entries AS row
CALL (c, row) {
  WITH c, row WHERE row.is_position
  CREATE (c)-[:HELD]->(entry:Position)
  RETURN entry, 'HAS_TITLE' AS type
  UNION ALL
  WITH c, row WHERE NOT row.is_position
  CREATE (c)-[:STUDIED]->(entry:Education)
  RETURN entry, 'IN_FIELD' AS type
}
SET entry = row.properties
WITH entry, type, row
CALL (entry, type, row) {
  MATCH (e:Entity {key: row.entity})
  CREATE (entry)-[:$(type)]->(e)
}
CALL (entry, row) {
  MATCH (o:Organization {key: row.organization.key})
  CREATE (entry)-[:AT]->(o)
}
