// A graph with no documents has no vectors to embed new documents with.
MATCH (state:Embedding {name: 'node2vec', pending_run: $run})
SET state.run = CASE WHEN EXISTS { (d:Ad|Candidate WHERE d.embedding IS NOT NULL) } THEN $run END
