"""Trains the structure models of CVs and ads. docs/model-card.md gives the commands."""
