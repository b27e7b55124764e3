UNWIND $documents AS row
CALL (row) {
  MATCH (d:Ad {id: row.id}) WHERE row.kind = 'ad' RETURN d
  UNION ALL
  MATCH (d:Candidate {id: row.id}) WHERE row.kind = 'cv' RETURN d
}
WITH d, d.posting AS posting, [(d)-[:REQUIRES|HAS]->(e:Entity) | e.key] AS entities
DETACH DELETE d
RETURN posting, entities
