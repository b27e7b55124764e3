"""One real Neo4j for each test process, emptied before each test that asks for it."""

import gc
import io
import json
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from talentgraph import TalentGraph
from talentgraph.cli import main
from talentgraph.graph.local import configuration
from talentgraph.graph.local.instance import create_class_archive
from talentgraph.graph.local.jars import get_jar_directory
from talentgraph.system.processes import find_pids_by_argument

collect_ignore = ["queue", "workers"] if sys.platform == "win32" else []
# The test processes already use every core, and torch's threads would spin while they wait for each other.
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_make_parametrize_id(val, argname):
    """A generated file can hold its creation time, and parallel processes must collect the same ids."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "running_graph" in item.fixturenames:
            item.add_marker("neo4j")
        if sys.platform == "win32" and ("posix" in item.keywords or "redis_installed" in item.fixturenames):
            item.add_marker(pytest.mark.skip(reason="Needs a POSIX system."))
    # After these, Neo4j has to plan every query again, and after a restart to compile its own code again.
    for marker in ("changes_schema", "restarts_neo4j"):
        paths = {item.path for item in items if item.get_closest_marker(marker)}
        items.sort(key=lambda item: item.path in paths)


def pytest_collection_finish():
    """Collection imports torch and every test. Each full garbage collection would traverse them again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """Keep every test away from the developer's own settings and data directory."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("TALENTGRAPH_") and name not in ("TALENTGRAPH_CACHE", "TALENTGRAPH_MAVEN_URL"):
                patch.delenv(name)
        patch.setenv("TALENTGRAPH_HOME", str(tmp_path_factory.mktemp("default-home")))
        # Tests reach one graph from several data directories, as the machines of a team do.
        patch.setenv("TALENTGRAPH_SECRET_KEY", "the secret key that all tests share")
        yield


@pytest.fixture(scope="session", autouse=True)
def short_lived_neo4j_options():
    """Tune the servers that this process starts for many different queries on tiny graphs."""
    render_conf, build_command = configuration.render_neo4j_conf, configuration.build_java_command

    def render_test_conf(*arguments, **options):
        # Otherwise Neo4j plans each query again after every change of the graph's size, or of a list's.
        settings = "\ndbms.cypher.min_replan_interval=1d\ninternal.cypher.use_parameter_size=false\n"
        return render_conf(*arguments, **options) + settings

    def build_test_command(*arguments, **options):
        java, *java_options = build_command(*arguments, **options)
        return [java, "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=240m", *java_options]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(configuration, "render_neo4j_conf", render_test_conf)
        patch.setattr(configuration, "build_java_command", build_test_command)
        yield


@pytest.fixture(scope="session")
def running_graph(tmp_path_factory):
    # TEST_NEO4J_HOME keeps the server running between runs, which saves its start while developing.
    kept_home, worker_id = os.environ.get("TEST_NEO4J_HOME"), os.environ.get("PYTEST_XDIST_WORKER", "")
    home = Path(kept_home + worker_id) if kept_home else tmp_path_factory.mktemp("home")
    with TalentGraph.open(home=home, neo4j_memory_mb=1024) as graph:
        try:
            yield graph
        finally:
            if not kept_home:
                graph.context.local_server.stop()


@pytest.fixture(scope="session")
def empty_graph(running_graph):
    """A function that empties the shared graph and returns it, for fixtures of any scope."""
    if os.environ.get("PYTEST_XDIST_WORKER", "gw0") == "gw0":
        # The first rebuild would make this archive, too late for most of the servers that tests start.
        context = running_graph.context
        context.store  # noqa: B018
        [pid] = find_pids_by_argument(
            configuration.build_process_marker_argument(context.local_server.directory)
        )
        create_class_archive(pid, get_jar_directory(context.settings.cache))

    def delete_all_nodes():
        store = running_graph.context.store
        store.write("MATCH (n) WHERE NOT n:TalentGraph DETACH DELETE n")
        store.write("MATCH (g:TalentGraph) SET g = g {.id, .format}")
        return running_graph

    return delete_all_nodes


@pytest.fixture
def graph(empty_graph):
    return empty_graph()


@pytest.fixture
def store(graph):
    return graph.context.store


@pytest.fixture
def remote(graph, tmp_path):
    """The shared graph, opened as a remote Neo4j, so that an erasure starts no rebuild."""
    address = graph.db.start()
    with TalentGraph.open(address.uri, neo4j_password=address.password, home=tmp_path / "home") as remote:
        yield remote


@pytest.fixture
def cli(running_graph):
    """Runs the command on the shared graph, in this process: `cli("match", "x", env={...})`."""

    def run_command(*arguments, env=None, input="", cwd="."):
        stdin = io.BytesIO(input.encode() if isinstance(input, str) else input)
        with (
            pytest.MonkeyPatch.context() as patch,
            redirect_stdout(io.StringIO()) as stdout,
            redirect_stderr(io.StringIO()) as stderr,
            pytest.raises(SystemExit) as exit_info,
        ):
            for name, value in {
                "TALENTGRAPH_HOME": running_graph.context.settings.home,
                **(env or {}),
            }.items():
                patch.setenv(name, str(value))
            patch.setattr(sys, "argv", ["talentgraph", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(stdin, "utf-8"))
            patch.chdir(cwd)
            main()
        return subprocess.CompletedProcess(
            arguments, exit_info.value.code, stdout.getvalue(), stderr.getvalue()
        )

    return run_command


@pytest.fixture
def cli_subprocess(running_graph):
    """Like `cli`, for a test that depends on the state of a process, such as its encoding or signals."""

    def run_command(*arguments, env):
        return subprocess.run(
            [sys.executable, "-m", "talentgraph", *map(str, arguments)],
            env={**os.environ, "TALENTGRAPH_HOME": str(running_graph.context.settings.home), **env},
            capture_output=True,
            text=True,
            timeout=300,
        )

    return run_command


@pytest.fixture
def run_json(cli):
    """Runs a command that must succeed with `--json`, and returns its rows."""

    def run_command(*arguments, **options):
        result = cli(*arguments, "--json", **options)
        assert result.returncode == 0, result.stderr
        return list(map(json.loads, result.stdout.splitlines()))

    return run_command
