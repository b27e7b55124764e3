"""Shortlist latency in a running server and from the CLI, and its recall of the exact top ten."""

from collections.abc import Iterator
from functools import partial

from more_itertools import chunked

from benchmarks.context import BenchmarkContext
from benchmarks.interfaces import measure_cli, sample_inputs, serve_graph
from benchmarks.measurement import Measurement, measure_calls, merge_measurements, print_table_row
from talentgraph import TalentGraph
from talentgraph.api.matching import Matcher
from talentgraph.nlp.judging.record import CvBatch
from talentgraph.queries.matching.results import Preferences
from talentgraph.queries.matching.scoring import score_batch, sum_points
from talentgraph.records import DocumentKind

WARM_UP_REQUESTS = 100
"""Untimed requests for other ads, because the JVM compiles Neo4j's code as it runs."""


def benchmark_shortlist(context: BenchmarkContext) -> None:
    for name, measurement in _measure_shortlists(context, context.sizes[1]):
        print_table_row(f"{name}, {context.sizes[1]:,} CVs", measurement)


def benchmark_recall(context: BenchmarkContext) -> None:
    with context.open_cached_graph(context.sizes[1]) as graph:
        ads = [inputs["ad"] for inputs in sample_inputs(graph, 3 if context.quick else 30)]
        recalls = [_compute_recall(graph, ad) for ad in ads]
        measurement = measure_calls(partial(graph.match, ad) for ad in ads)
    note = f"finds {sum(recalls) / len(recalls):.1%} of the true top ten; worst ad {min(recalls):.0%}"
    print_table_row(f"`match` in Python, {context.sizes[1]:,} CVs", measurement, note=note)


def _compute_recall(graph: TalentGraph, ad: str) -> float:
    """Return the share of the list that is among the best ten when everyone is judged."""
    index, query = (
        graph.context.match_indexes[DocumentKind.CV],
        Matcher(graph.context).build_query(ad, Preferences()),
    )
    scores = []
    for rows in chunked(range(len(index.synchronize(graph.context.store).embeddings)), 250):
        batch = CvBatch.from_records([entry.record for entry in index.read_entries(rows)])
        scores += sum_points(score_batch(query, batch).signals, query.weights).tolist()
    tenth_score = sorted(scores)[-10]
    return sum(match.score >= tenth_score for match in graph.match(ad)) / 10


def _measure_shortlists(context: BenchmarkContext, cv_count: int) -> Iterator[tuple[str, Measurement]]:
    with context.open_cached_graph(cv_count) as graph:
        all_samples = sample_inputs(graph, 3 if context.quick else 100 + WARM_UP_REQUESTS)
        samples, warm_up_samples = all_samples[:100], all_samples[100:]
        with serve_graph(graph) as server:
            request_shortlist = partial(server.call_route, "POST /api/shortlist")
            for inputs in warm_up_samples:
                request_shortlist(json={"ad": inputs["ad"]})
            for name, field in (("a stored ad", "ad"), ("a pasted ad", "text")):
                calls = (partial(request_shortlist, json={field: inputs[field]}) for inputs in samples)
                yield f"a shortlist through REST, {name}", measure_calls(calls, server.pid)
        yield (
            "`match` from the CLI, by id",
            merge_measurements(measure_cli(graph, "match", inputs["ad"]) for inputs in samples[:10]),
        )
        files = [context.work_directory / f"ad-{index}.txt" for index in range(len(samples[:10]))]
        for file, inputs in zip(files, samples, strict=False):
            file.write_text(inputs["text"], encoding="utf-8")
        yield (
            "`match` from the CLI, by file",
            merge_measurements(measure_cli(graph, "match", file) for file in files),
        )
