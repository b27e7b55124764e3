"""Masks personal data before a text is tagged."""
