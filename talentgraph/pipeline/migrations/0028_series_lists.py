"""Encodes the `features` again that may have a list such as "Series 7 and 66", which names each."""

from importlib import import_module

migrate_data = import_module(f"{__package__}.0020_match_records").migrate_data
