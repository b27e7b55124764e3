"""Node2Vec embeddings of the graph: export, training and storage."""
