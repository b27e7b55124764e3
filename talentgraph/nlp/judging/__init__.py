"""Judges how far CVs meet requirements, fast enough for thousands of CVs in one request."""
