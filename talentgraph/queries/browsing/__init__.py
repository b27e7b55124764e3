"""Queries for browsing the graph: lists, documents, neighbourhoods and the entity map."""
