"""The numbered migrations of the graph, and their runner."""
