"""Access tokens, and encryption of the nodes that queries must not read."""
