"""The latency of searches and of each catalogue query, through REST, on the large graph."""

from functools import partial

from benchmarks.context import BenchmarkContext
from benchmarks.interfaces import sample_inputs, serve_graph
from benchmarks.measurement import measure_calls, print_table_row
from talentgraph.queries.catalogue import load_catalogue

SEARCHES = {"one skill": '"{entity}"', "three skills": "{search}", "`title:`": 'title:"{title}"'}


def benchmark_queries(context: BenchmarkContext) -> None:
    cv_count, request_count = context.sizes[1], 2 if context.quick else 40
    requests = {
        f"search with facets, {name}": ("/api/candidates", {"q": search}) for name, search in SEARCHES.items()
    }
    requests["completing a name"] = "/api/completions", {"text": "{prefix}", "among": "cv"}
    for name, query in load_catalogue().items():
        values = {each.name: f"{{{each.type}}}" for each in query.parameters if each.default is None}
        requests[f"`{name}`"] = f"/api/queries/{name}", values
    with context.open_cached_graph(cv_count) as graph, serve_graph(graph) as server:
        samples = sample_inputs(graph, 2 * request_count)
        for name, (path, values) in requests.items():
            calls = [partial(server.get_template, path, values, inputs) for inputs in samples]
            measure_calls(calls[request_count:])  # The JVM compiles Neo4j's code as it runs.
            print_table_row(f"{name}, {cv_count:,} CVs", measure_calls(calls[:request_count], server.pid))
