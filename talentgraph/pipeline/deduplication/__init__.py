"""Decides which submissions are one person or one job."""
