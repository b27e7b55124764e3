"""The write path: loads documents into the graph, and applies corrections, erasures and migrations."""
