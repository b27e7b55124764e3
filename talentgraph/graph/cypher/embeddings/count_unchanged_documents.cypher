OPTIONAL MATCH (state:Embedding {name: 'node2vec'})
OPTIONAL MATCH (d:Ad|Candidate)
RETURN count(d) AS documents, coalesce(state.documents, 0) AS trained,
       count(CASE WHEN d.written_at <= state.exported_at THEN 1 END) AS unchanged
