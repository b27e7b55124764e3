MATCH (state:Embedding {name: 'node2vec'})
REMOVE state.pending_run, state.pending_since
