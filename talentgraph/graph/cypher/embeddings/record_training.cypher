MATCH (state:Embedding {name: 'node2vec'}) WHERE coalesce(state.run, $run) = $run AND state.pending_run IS NULL
SET state += $properties
