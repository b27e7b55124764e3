"""Erases people from the graph, the queue and the store's files, and keeps them out."""
