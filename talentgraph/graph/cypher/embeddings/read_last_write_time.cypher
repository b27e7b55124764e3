// Every document that is written from now on has a greater `written_at`.
OPTIONAL MATCH (g:TalentGraph {id: 'graph'})
RETURN coalesce(g.written_at, 0.0) AS exported_at, COUNT { (:Ad) } + COUNT { (:Candidate) } AS documents
