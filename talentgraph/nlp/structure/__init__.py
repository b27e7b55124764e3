"""Parses the structure of a CV: its owner, sections, positions, education and credentials."""
