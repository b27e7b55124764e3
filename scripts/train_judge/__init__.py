"""Trains the judge of requirements and fits the score. docs/matching.md gives the command."""
