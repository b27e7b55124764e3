"""Keeps the graph up to date with job boards and directories."""
