"""Vector representations of phrases, sentences and documents."""
