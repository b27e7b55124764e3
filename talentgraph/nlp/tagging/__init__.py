"""The transformer tagger: windowing, inference and decoding."""
