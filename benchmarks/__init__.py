"""Benchmarks talentgraph against other libraries. `docs/benchmarks.md` has the usage and the results."""
