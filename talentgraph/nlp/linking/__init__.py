"""Links from entities to their hypernyms, their nearest neighbours and taxonomy concepts."""
