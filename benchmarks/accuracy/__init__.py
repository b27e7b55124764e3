"""Accuracy on labelled data. Each module is a command, and the manual has its results."""
