MATCH (organization:Organization) WHERE organization.key IN $keys
CALL (organization) {
  MATCH (organization)<-[:AT]-()<-[edge:HELD|STUDIED]-(document)
  WHERE $kind = 'cv' AND edge:HELD = ($field = 'employer')
  RETURN document
  UNION ALL
  MATCH (organization)<-[:POSTED_BY]-(document) WHERE $kind = 'ad' AND $field = 'employer'
  RETURN document
}
RETURN collect(id(document)) AS nodes
