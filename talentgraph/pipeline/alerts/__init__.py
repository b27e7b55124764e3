"""Alerts on new strong matches: their storage, and their delivery to a webhook."""
