"""Exports for Bloom, Neo4j Browser, NetworkX and spreadsheets."""
