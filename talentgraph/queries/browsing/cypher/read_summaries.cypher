CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND d.id IN $ids RETURN d
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND d.id IN $ids RETURN d
}
RETURN d.id AS id, d.name AS name, d.title AS title, d.company AS company,
       coalesce(d.location, d.place) AS place, d.status AS status, d.posted AS posted, d.years AS years,
       d.email AS email, d.phone AS phone, CASE WHEN $kind = 'cv' THEN d.fields END AS fields,
       COLLECT {
         MATCH (d)-[r:REQUIRES|HAS]->(e) WHERE e:TechnicalSkill
         WITH e ORDER BY r.count DESC, r.starts[0] LIMIT 5
         RETURN e.name
       } AS skills
