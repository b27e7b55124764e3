"""Exports from other systems, which hold one document in each row or object."""
