"""Converts files, uploads and job boards to `Document` records."""
