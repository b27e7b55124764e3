"""Text rules that both `ingest` and `nlp` use."""
