"""Page latency for concurrent users during an import."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

from more_itertools import flatten

from benchmarks import corpus
from benchmarks.context import BenchmarkContext
from benchmarks.interfaces import sample_inputs, serve_graph
from benchmarks.loading import upload_ads
from benchmarks.measurement import measure_block, print_table_row
from talentgraph.records import DocumentKind

USER_COUNT = 20
THINK_TIME_SECONDS = 3
MAX_LOAD_SECONDS = 120
"""An import has a low priority, so it hardly advances while the users saturate the machine."""
PAGES: list[tuple[str, dict[str, str]]] = [
    ("/", {}),
    ("/", {"ad": "{ad}"}),
    ("/candidates", {}),
    ("/candidates", {"q": "{search}"}),
    ("/ads", {}),
    ("/ads", {"q": "{search}", "facet": "status:open"}),
    ("/candidates/{candidate}", {}),
    ("/panels/matches", {"kind": "cv", "id": "{candidate}"}),
    ("/panels/alike", {"kind": "ad", "id": "{ad}"}),
    ("/api/completions", {"text": "{prefix}", "among": "cv"}),
    ("/duplicates", {}),
    ("/explore", {"node": "{entity}"}),
    ("/api/neighbourhood", {"node": "cv:{candidate}"}),
    ("/explore/market", {"entity": "{entity}"}),
    ("/explore/map", {}),
]


def benchmark_users(context: BenchmarkContext) -> None:
    cv_count, ad_count = context.sizes[0], 30 if context.quick else 300
    ads = corpus.read_records(context.data_directory, DocumentKind.AD)[-ad_count:]
    ads_path = corpus.write_jsonl(context.work_directory / "ads.jsonl", ads)
    with context.open_graph_copy(cv_count) as graph, serve_graph(graph) as server:
        samples = sample_inputs(graph, 50)
        for inputs in samples[: 1 if context.quick else 10]:  # The JVM compiles Neo4j's code as it runs.
            for page in PAGES:
                server.get_template(*page, inputs)

        deadline = time.monotonic() + MAX_LOAD_SECONDS

        def simulate_user(seed: int) -> list[float]:
            rng, times = random.Random(seed), []
            while not pending_import.done() and time.monotonic() < deadline:
                time.sleep(rng.uniform(0, 2 * THINK_TIME_SECONDS))
                response = server.get_template(*rng.choice(PAGES), rng.choice(samples))
                times.append(response.elapsed.total_seconds())
            return times

        with ThreadPoolExecutor(1 + USER_COUNT) as pool, measure_block(server.pid) as measurement:
            pending_import = pool.submit(upload_ads, server, ads_path)
            measurement.times = list(flatten(pool.map(simulate_user, range(USER_COUNT))))
            pending_import.result()
    work = f"any page, {USER_COUNT} users during an import of {ad_count} ads, {cv_count:,} CVs"
    print_table_row(work, measurement, note=f"{len(measurement.times)} requests, none failed")
