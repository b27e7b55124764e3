"""Loading through each interface, compared with tagging alone, and the memory of a long load."""

import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from more_itertools import chunked

from benchmarks import corpus
from benchmarks.context import BenchmarkContext
from benchmarks.interfaces import ServerClient, measure_cli, run_in_background, serve_graph
from benchmarks.measurement import (
    Measurement,
    call_in_subprocess,
    measure_block,
    print_table_row,
)
from talentgraph import TalentGraph
from talentgraph.graph.store import Transaction
from talentgraph.pipeline import loading
from talentgraph.records import DocumentKind

POLL_SECONDS = 0.25


def benchmark_loading(context: BenchmarkContext) -> None:
    ads = corpus.read_records(context.data_directory, DocumentKind.AD)
    count = 30 if context.quick else 200
    ads_path = corpus.write_jsonl(context.work_directory / "ads.jsonl", ads[-count:])
    tagging_only = measure_cli(
        TalentGraph.open(home=context.work_directory), "extract", "ads", ads_path, "--json"
    )
    print_table_row(
        f"{count:,} ads, tagging alone, CLI",
        tagging_only,
        note=f"{count / tagging_only.seconds:.0f} a second",
    )
    for name, load in LOADERS.items():
        with context.open_empty_graph() as graph:
            measurement = load(graph, ads_path)
            assert graph.browsing.count_documents_and_entities().ads > 0.9 * count
        print_table_row(
            f"{count:,} ads, {name}",
            measurement,
            ("tagging alone", tagging_only),
            f"{count / measurement.seconds:.0f} a second",
        )
    directories = [context.data_directory / "cvs/files" / name for name in ("pdf", "docx")]
    with context.open_empty_graph() as graph:
        tagging_only = measure_cli(graph, "extract", "cvs", *directories, "--json")
        measurement = measure_cli(graph, "ingest", "cvs", *directories)
        print_table_row(
            f"{graph.browsing.count_documents_and_entities().candidates} PDF and DOCX files, CLI",
            measurement,
            ("tagging alone", tagging_only),
        )
    count = context.sizes[1] // 20
    with context.open_empty_graph() as graph:
        total, locked = call_in_subprocess(_measure_write, context, graph.context.settings.home, count)
    note = f"{count / total.seconds:.0f} a second; the write lock allows all workers {count / locked:.0f}"
    print_table_row(f"writing {count:,} tagged CVs", total, note=note)


def upload_ads(server: ServerClient, ads_path: Path) -> None:
    """Upload the file, and wait until its import has finished."""
    job = server.call_route(
        "POST /api/imports", data={"kind": "ad"}, files={"files": (ads_path.name, ads_path.read_bytes())}
    )
    while job.json()["state"] in ("waiting", "loading"):
        time.sleep(POLL_SECONDS)
        job = server.call_route(f"GET /api/imports/{job.json()['id']}")


def _measure_ingest(home: Path, ads_path: Path) -> Measurement:
    with measure_block() as measurement, TalentGraph.open(home=home) as graph:
        graph.ingest(ads_path, DocumentKind.AD)
    return measurement


def _measure_write(context: BenchmarkContext, home: Path, count: int) -> tuple[Measurement, float]:
    """Return the measurement of one writer, and the seconds that it spent in transactions."""
    synthesizer = corpus.CvSynthesizer(context.load_extractions(DocumentKind.CV))
    cvs, transaction_times = list(map(synthesizer.synthesize_cv, range(count))), []
    with TalentGraph.open(home=home) as graph:
        store, run_transaction = graph.context.store, graph.context.store.run_transaction

        def time_transaction(body: Callable[[Transaction], object]) -> object:
            started = time.perf_counter()
            result = run_transaction(body)
            transaction_times.append(time.perf_counter() - started)
            return result

        with patch.object(store, "run_transaction", time_transaction), measure_block() as measurement:
            for batch in chunked(cvs, loading.MAX_BATCH_DOCUMENTS):
                loading.write_batch(batch, store)
    return measurement, sum(transaction_times)


def _measure_rest_upload(graph: TalentGraph, ads_path: Path) -> Measurement:
    with serve_graph(graph) as server, measure_block(server.pid) as measurement:
        upload_ads(server, ads_path)
    return measurement


def _measure_queue_ingest(graph: TalentGraph, ads_path: Path) -> Measurement:
    with (
        graph.queue.open_broker(create=True),
        run_in_background(graph, "worker") as worker,
        measure_block(worker.pid) as measurement,
    ):
        graph.ingest(ads_path, DocumentKind.AD, queue=True)
        while graph.queue.status().waiting and worker.poll() is None:
            time.sleep(POLL_SECONDS)
    return measurement


LOADERS: dict[str, Callable[[TalentGraph, Path], Measurement]] = {
    "CLI": lambda graph, ads_path: measure_cli(graph, "ingest", "ads", ads_path),
    "Python": lambda graph, ads_path: call_in_subprocess(
        _measure_ingest, graph.context.settings.home, ads_path
    ),
    "REST": _measure_rest_upload,
    "queue": _measure_queue_ingest,
}
