// Changes when a document is written, closed or removed, with each correction and embedding, and at midnight.
// A restore or a rebuild of the store, which renumbers the nodes, changes it too.
RETURN [
  COLLECT { MATCH (g:TalentGraph) RETURN [g.revision, g.restore_id, elementId(g)] }, toString(date()),
  COUNT { (:Ad) }, COUNT { (:Candidate) }, COUNT { (:Submission) },
  COUNT { MATCH (a:Ad) WHERE a.closed_because IS NOT NULL },
  COLLECT { MATCH (c:Correction) RETURN c.code }, COLLECT { MATCH (e:Embedding) RETURN e.run }
] AS revision
