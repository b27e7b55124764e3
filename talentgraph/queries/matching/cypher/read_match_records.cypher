CALL () {
  MATCH (d:Ad) WHERE $kind = 'ad' AND d.id IN $ids RETURN d
  UNION ALL
  MATCH (d:Candidate) WHERE $kind = 'cv' AND d.id IN $ids RETURN d
}
WITH d {.id, .written_at, .features, .unscorable} AS document WHERE document.id IS NOT NULL
RETURN document.id AS id, document.written_at AS written_at,
       CASE WHEN document.unscorable IS NULL THEN document.features END AS features
ORDER BY written_at
