CALL () {
  MATCH (o:Organization) WHERE o.key IN $organizations AND NOT EXISTS { (o)<-[:AT|POSTED_BY]-() }
  DETACH DELETE o
}
MATCH (e:Entity) WHERE e.key IN $entities AND e:Credential AND NOT EXISTS { (e)<-[:LISTS]-() }
REMOVE e:Credential
