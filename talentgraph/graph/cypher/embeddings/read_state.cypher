OPTIONAL MATCH (state:Embedding {name: 'node2vec'})
RETURN state.run AS run, state.pending_run AS pending_run, state.options AS options,
       state.staged_run AS staged_run, coalesce(state.pending_since, 0.0) AS pending_since,
       state.exported_at AS exported_at, state.documents AS documents,
       coalesce(state.refreshed_share, 0.0) AS refreshed_share
