MERGE (state:Embedding {name: 'node2vec'})
SET state.staged_run = $run
