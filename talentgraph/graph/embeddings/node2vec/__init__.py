"""Node2Vec on sparse arrays: `walks` samples the graph, and `skipgram` trains on the walks."""
