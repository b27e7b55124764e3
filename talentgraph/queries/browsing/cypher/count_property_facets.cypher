CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND d.id IN $ids RETURN d
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND d.id IN $ids RETURN d
}
UNWIND $names AS group
WITH group, d[group] AS name, count(*) AS documents WHERE name <> ''
WITH group, name, documents ORDER BY documents DESC, name
WITH group, collect({name: name, documents: documents})[..$limit] AS values
UNWIND values AS value
RETURN group + ':' + value.name AS key, group, value.name AS name, value.documents AS documents
