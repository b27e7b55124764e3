"""The CLI commands that process a whole graph."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, takewhile
from pathlib import Path

from benchmarks import corpus
from benchmarks.context import BenchmarkContext, write_extractions
from benchmarks.interfaces import measure_cli
from benchmarks.measurement import Measurement, measure_calls, print_table_row
from talentgraph.records import DocumentKind

CHANGED_SHARE = 0.05
WRITE_INTERVAL_SECONDS = 1


def benchmark_embed(context: BenchmarkContext) -> None:
    cv_count = context.sizes[0]
    synthesizer = corpus.CvSynthesizer(context.load_extractions(DocumentKind.CV))
    with context.open_graph_copy(cv_count) as graph:
        training = measure_cli(graph, "embed", "--retrain", "--seed", 1)
        print_table_row(f"`embed`, {cv_count:,} CVs", training)
        seeds = range(cv_count, round(cv_count * (1 + CHANGED_SHARE)))
        write_extractions(graph, map(synthesizer.synthesize_cv, seeds))
        refresh = measure_cli(graph, "embed", "--seed", 1)
        print_table_row(f"`embed` after {CHANGED_SHARE:.0%} more CVs", refresh, ("a whole run", training))


def benchmark_backup(context: BenchmarkContext) -> None:
    print_table_row(f"`backup`, {context.sizes[0]:,} CVs", _measure_backup(context))


def benchmark_restore(context: BenchmarkContext) -> None:
    cv_count = context.sizes[0]
    if not _get_backup_path(context).exists():
        _measure_backup(context)
    with context.open_empty_graph() as graph:
        print_table_row(
            f"`restore`, {cv_count:,} CVs", measure_cli(graph, "restore", _get_backup_path(context))
        )
        assert graph.browsing.count_documents_and_entities().candidates == cv_count


def benchmark_erasure(context: BenchmarkContext) -> None:
    cv_count = context.sizes[1]
    synthesizer = corpus.CvSynthesizer(context.load_extractions(DocumentKind.CV))
    with context.open_graph_copy(cv_count) as graph, ThreadPoolExecutor(1) as pool:
        erasure = measure_cli(graph, "forget", "cv0", "--yes", "--rebuild-later")
        print_table_row(f"`forget` until the person is in no result, {cv_count:,} CVs", erasure)

        def write_cv(seed: int) -> None:
            time.sleep(WRITE_INTERVAL_SECONDS)
            write_extractions(graph, [synthesizer.synthesize_cv(seed)])

        write_cv(cv_count)
        rebuild = pool.submit(measure_cli, graph, "db", "rebuild")
        seeds = takewhile(lambda _: not rebuild.done(), count(cv_count + 1))
        writes = measure_calls(partial(write_cv, seed) for seed in seeds)
        note = f"a writer waits at most {max(writes.times) - WRITE_INTERVAL_SECONDS:.1f} s"
        print_table_row(f"the rebuild after `forget`, {cv_count:,} CVs", rebuild.result(), note=note)


def _get_backup_path(context: BenchmarkContext) -> Path:
    return context.work_directory / f"backup-{context.sizes[0]}.gz"


def _measure_backup(context: BenchmarkContext) -> Measurement:
    with context.open_cached_graph(context.sizes[0]) as graph:
        return measure_cli(graph, "backup", _get_backup_path(context))
