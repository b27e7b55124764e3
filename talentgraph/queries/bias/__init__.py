"""Evidence for a bias audit: the rankings that were shown, and selection rates by group."""
