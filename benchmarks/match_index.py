"""Chooses the top ten from a matching index of a million CVs, without Neo4j."""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from more_itertools import map_reduce

from benchmarks.context import BenchmarkContext
from benchmarks.interfaces import sample_inputs
from benchmarks.measurement import Measurement, call_in_subprocess, measure_calls, print_table_row
from talentgraph import TalentGraph
from talentgraph.api.matching import Matcher
from talentgraph.nlp.judging.record import quantize_vectors
from talentgraph.queries.matching.index import IndexArrays, IndexEntry
from talentgraph.queries.matching.results import Preferences
from talentgraph.queries.matching.search import search_best_cvs
from talentgraph.records import DocumentKind
from talentgraph.vectors import normalize_vectors


def benchmark_match_index(context: BenchmarkContext) -> None:
    row_count = 10_000 if context.quick else 1_000_000
    with (
        context.open_cached_graph(context.sizes[1]) as graph,
        tempfile.TemporaryDirectory(dir=context.work_directory) as directory,
    ):
        arrays = graph.context.match_indexes[DocumentKind.CV].synchronize(graph.context.store)
        _write_enlarged_arrays(arrays, row_count, Path(directory))
        ads = [inputs["ad"] for inputs in sample_inputs(graph, 3 if context.quick else 100)]
        measurement = call_in_subprocess(_measure_searches, graph.context.settings.home, Path(directory), ads)
    print_table_row(f"choosing the top ten, without Neo4j, {row_count:,} CVs", measurement)


def _write_enlarged_arrays(arrays: IndexArrays, row_count: int, directory: Path) -> None:
    """Each row has the record of one CV, and an embedding halfway to that of another, so that all differ."""
    sources = np.random.default_rng(0).choice(np.flatnonzero(arrays.embeddings.any(1)), (2, row_count))
    sums = arrays.embeddings[sources[0]].astype(np.float32) + arrays.embeddings[sources[1]]
    np.save(directory / "embeddings.npy", quantize_vectors(normalize_vectors(sums)))
    np.save(directory / "sketches.npy", arrays.sketches.take(sources[0]))
    np.save(directory / "sources.npy", sources[0])


def _measure_searches(home: Path, directory: Path, ads: Sequence[str]) -> Measurement:
    embeddings, sketches, sources = (
        np.asarray(np.load(directory / f"{name}.npy", "r")) for name in (*IndexArrays._fields, "sources")
    )
    with TalentGraph.open(home=home) as graph:
        index, matcher = graph.context.match_indexes[DocumentKind.CV], Matcher(graph.context)

        def read_entries(rows: list[int]) -> list[IndexEntry]:
            copies = map_reduce(rows, sources.item)
            entries = index.read_entries(copies.keys())
            return [IndexEntry(row, str(row), entry.record) for entry in entries for row in copies[entry.row]]

        arguments = IndexArrays(embeddings, sketches), np.arange(len(sources)), read_entries, 10
        queries = [matcher.build_query(ad, Preferences()) for ad in ads]
        return measure_calls(partial(search_best_cvs, query, *arguments) for query in queries)
