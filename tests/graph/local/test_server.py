"""The lifecycle of a real server. A start is slow, so all tests share one data directory."""

import json
import os
import re
import socket
import stat
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

import httpx
import psutil
import pytest

from talentgraph.errors import InputError, TalentGraphError
from talentgraph.graph.local import LocalServer
from talentgraph.graph.local.configuration import build_process_marker_argument
from talentgraph.graph.store import Store
from talentgraph.settings import Settings
from talentgraph.system import processes
from tests.support.waiting import wait_until

pytestmark = pytest.mark.neo4j


def start_db_command(server, *arguments):
    """Start `talentgraph db`, with no Java or Maven on the path and an ASCII locale."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("JAVA", "TALENTGRAPH"))
    }
    settings = Settings.from_environment()
    environment = inherited | {
        "PATH": "",
        "LC_ALL": "C",
        "TALENTGRAPH_HOME": str(server.directory.parent),
        "TALENTGRAPH_CACHE": str(settings.cache),
        "TALENTGRAPH_MAVEN_URL": settings.maven_url,
        "TALENTGRAPH_NEO4J_MEMORY_MB": "512",
    }
    command = [sys.executable, "-m", "talentgraph", "db", *arguments]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def read_output(process):
    # This returns only when the pipes close, so it also shows that the server holds none of them.
    output, errors = process.communicate(timeout=600)
    assert process.returncode == 0, errors
    return output.decode()


def find_pids(server):
    return processes.find_pids_by_argument(build_process_marker_argument(server.directory))


def run_query(address, query):
    store = Store(address.uri, address.user, address.password)
    with closing(store):
        return store.write(query)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Started by two commands at once, after a first start that was killed half-way."""
    server = LocalServer(
        Settings.from_environment(home=tmp_path_factory.mktemp("local") / "Zoë's data", neo4j_memory_mb=512)
    )
    try:
        with start_db_command(server, "start") as interrupted:
            wait_until(lambda: (server.directory / "data/databases/system").exists() or interrupted.poll())
            interrupted.kill()
        for pid in find_pids(server):
            psutil.Process(pid).kill()
        starts = [start_db_command(server, "start", "--json") for _ in range(2)]
        server.start_outputs = [json.loads(read_output(start)) for start in starts]
        yield server
    finally:
        server.stop()


def test_concurrent_start_commands_share_one_server(server):
    assert len(find_pids(server)) == 1
    assert server.start_outputs[0] == server.start_outputs[1]
    assert run_query(server.start(), "RETURN 1 AS one") == [{"one": 1}]


def test_server_listens_only_on_loopback_with_its_own_port_and_password(server, running_graph):
    other_address = running_graph.db.start()
    [pid] = find_pids(server)
    sockets = psutil.Process(pid).net_connections()
    assert {(connection.type, connection.laddr.ip.removeprefix("::ffff:")) for connection in sockets} == {
        (socket.SOCK_STREAM, "127.0.0.1")
    }
    assert other_address.uri != server.start().uri
    assert other_address.password != server.start().password


def test_telemetry_and_discovery_are_disabled(server):
    setting_pattern = r"(dbms|server|client)\.(usage_report|fleet_\w+)\.enabled|client\.allow_telemetry"
    settings = run_query(server.start(), "SHOW SETTINGS YIELD name, value")
    assert {row["value"] for row in settings if re.fullmatch(setting_pattern, row["name"])} == {"false"}


@pytest.mark.posix
def test_password_is_required_private_and_printed_only_on_request(server):
    address = server.start()
    with pytest.raises(InputError, match="refused the user name or password"):
        Store(address.uri, address.user, "neo4j")
    assert stat.S_IMODE(server.directory.stat().st_mode) == 0o700
    assert stat.S_IMODE((server.directory / "password").stat().st_mode) == 0o600
    status = read_output(start_db_command(server, "status", "--json"))
    assert json.loads(status)["uri"] == address.uri
    assert address.password not in f"{status} {address} {psutil.Process(find_pids(server)[0]).cmdline()}"
    assert read_output(start_db_command(server, "password")).strip() == address.password


def test_load_csv_reaches_no_file_and_no_address(server, tmp_path):
    address, csv_path = server.start(), tmp_path / "table.csv"
    csv_path.write_text("a,b\n")
    for url, message in [(csv_path.as_uri(), "allow_csv_import"), (address.browser, "blocked")]:
        with pytest.raises(TalentGraphError, match=message):
            run_query(address, f"LOAD CSV FROM '{url}' AS row RETURN row")


def test_browser_is_served_and_may_load_nothing_from_outside(server):
    page = httpx.get(server.start().browser, trust_env=False, timeout=120)
    assert "Neo4j Browser" in page.text
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert page.headers.get("access-control-allow-origin") != "*"


def test_data_and_port_survive_a_kill_a_reused_pid_and_a_lost_password(server):
    before = server.start()
    run_query(before, "CREATE (:Note {text: 'kept'})")
    run_query(before, "CREATE USER analyst SET PASSWORD 'analyst-secret' CHANGE NOT REQUIRED")
    psutil.Process(find_pids(server)[0]).kill()
    port = urlsplit(before.uri).port
    wait_until(lambda: not find_pids(server) and processes.find_free_ports([port]) == [port])
    record = server.directory / "server.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"pid": os.getpid()}))
    assert server.find_address() is None
    (server.directory / "password").unlink()

    after = server.start()
    assert after.uri == before.uri
    analyst = replace(after, user="analyst", password="analyst-secret")
    assert run_query(analyst, "RETURN 1 AS one") == [{"one": 1}]
    assert run_query(after, "MATCH (n:Note) RETURN n.text AS text") == [{"text": "kept"}]
    assert (server.stop(), server.stop(), server.find_address(), find_pids(server)) == (True, False, None, [])


def test_a_port_in_use_is_replaced():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        used_port = listener.getsockname()[1]
        assert len({used_port, *processes.find_free_ports([used_port, 0])}) == 3
