"""The backup file format, and bulk copying of nodes and edges."""
