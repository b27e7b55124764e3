"""Encodes the `features` again that have a numeral such as that of "Level II", which is now "Level 2"."""

from importlib import import_module

migrate_data = import_module(f"{__package__}.0020_match_records").migrate_data
