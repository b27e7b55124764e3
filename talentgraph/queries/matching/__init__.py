"""Explained matching: retrieval through the indexes, pre-ranking, then pairwise scoring."""
