"""Benchmarks talentgraph's features against other libraries, and prints the table of docs/benchmarks.md."""

import argparse
import os
import sys
import time
from pathlib import Path
from pkgutil import resolve_name

from benchmarks.context import BenchmarkContext
from benchmarks.measurement import print_table_header
from talentgraph.settings import ENV_PREFIX

NEO4J_MEMORY_MB = 2000
"""About the default on a laptop with 8 GB."""

BENCHMARKS = {
    "tagging": "tagging:benchmark_tagging",
    "loading": "loading:benchmark_loading",
    "node2vec": "node2vec:benchmark_node2vec",
    "shortlist": "shortlist:benchmark_shortlist",
    "recall": "shortlist:benchmark_recall",
    "index": "match_index:benchmark_match_index",
    "queries": "queries:benchmark_queries",
    "users": "users:benchmark_users",
    "embed": "maintenance:benchmark_embed",
    "backup": "maintenance:benchmark_backup",
    "restore": "maintenance:benchmark_restore",
    "forget": "maintenance:benchmark_erasure",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="contains ads/*/ads.jsonl.gz and cvs/*/cvs.jsonl.gz")
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(BENCHMARKS)}; by default all")
    parser.add_argument("--cvs", type=int, default=10_000, help="the size of the large graph")
    parser.add_argument("--quick", action="store_true", help="small inputs, to see that everything runs")
    parser.add_argument(
        "--work", type=Path, default=Path("build/bench"), help="the directory of the cached graphs"
    )
    parser.add_argument(
        "--peers",
        type=Path,
        default=Path(".venv-peers/bin/python"),
        help="the Python of the compared libraries",
    )
    options = parser.parse_intermixed_args()
    if unknown_names := set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown_names)}; choose from {', '.join(BENCHMARKS)}")
    if options.cvs < 10_000:
        parser.error("--cvs must be 10000 or more; --quick uses small graphs")
    # The benchmarks restore, erase and load, so they must never reach the user's own graph or queue.
    for name in ("NEO4J_URI", "BROKER_URL"):
        os.environ.pop(ENV_PREFIX + name, None)
    os.environ[ENV_PREFIX + "NEO4J_MEMORY_MB"] = str(NEO4J_MEMORY_MB)
    options.work.mkdir(parents=True, exist_ok=True)
    context = BenchmarkContext(
        options.data.absolute(), options.work.absolute(), options.peers.absolute(), options.quick, options.cvs
    )
    print_table_header()
    for name in options.names or BENCHMARKS:
        started = time.monotonic()
        resolve_name(f"benchmarks.{BENCHMARKS[name]}")(context)
        print(f"The part {name} took {time.monotonic() - started:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
