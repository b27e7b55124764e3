"""Users' own Cypher, run without write access and within limits."""
