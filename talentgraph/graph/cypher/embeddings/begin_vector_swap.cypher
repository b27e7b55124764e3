// Without the record of a training, the schedule repeats a run that is interrupted from here on.
MATCH (state:Embedding {name: 'node2vec', staged_run: $run})
SET state = {name: 'node2vec', run: state.run, pending_run: $run, pending_since: $since}
RETURN true AS has_begun
