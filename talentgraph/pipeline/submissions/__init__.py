"""Stores what was loaded under each id, and derives the `Ad` and `Candidate` nodes from it."""
