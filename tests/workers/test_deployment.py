"""The compose file's commands and environments, run as plain processes."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from talentgraph.graph.local import configuration
from talentgraph.system import processes
from tests.support.queue_documents import list_ids

COMPOSE = (Path(__file__).parents[2] / "docker-compose.yml").read_text()


def parse_services(**variables):
    def substitute_variable(match):
        return match[3] if match[2] == "-" else variables[match[1]]

    return yaml.safe_load(re.sub(r"\$\{(\w+):([-?])([^}]*)}", substitute_variable, COMPOSE))["services"]


@pytest.mark.parametrize("variable", ["NEO4J_PASSWORD", "REDIS_PASSWORD"])
def test_no_password_has_a_default(variable):
    with pytest.raises(KeyError):
        parse_services(**{variable: "secret"})


def test_every_service_is_pinned_checked_and_on_loopback():
    for service in parse_services(NEO4J_PASSWORD="a", REDIS_PASSWORD="b").values():
        assert "build" in service or (
            re.search(r":\d+\.\d+\.\d+", service["image"]) and service["user"] != "root"
        )
        assert service["healthcheck"]["test"]
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))


def test_defaults_fit_a_laptop_and_redis_is_not_published():
    services = parse_services(NEO4J_PASSWORD="a", REDIS_PASSWORD="b")
    sizes = [value for name, value in services["neo4j"]["environment"].items() if "memory" in name]
    assert sum(int(size[:-1]) * {"m": 1, "g": 1024}[size[-1]] for size in sizes) <= 2048
    assert "ports" not in services["redis"]


def test_neo4j_gets_the_settings_that_the_local_server_runs_with():
    environment = parse_services(NEO4J_PASSWORD="a", REDIS_PASSWORD="b")["neo4j"]["environment"]
    local_config = configuration.render_neo4j_conf(7687, 7474, 1).splitlines()
    for name, value in environment.items():
        if name != "NEO4J_AUTH" and "memory" not in name:
            setting = name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_")
            assert f"{setting}={value}" in local_config


def test_the_services_load_an_inbox_and_are_healthy(cluster, tmp_path):
    services = parse_services(NEO4J_PASSWORD=cluster.settings["neo4j_password"], REDIS_PASSWORD="secret")
    port, web_port = processes.find_free_ports([0, 0])

    def get_settings(name):
        """Only the two host names differ from the container's."""
        text = json.dumps(services[name]["environment"]).replace("redis:6379", f"127.0.0.1:{port}")
        environment = json.loads(text.replace("bolt://neo4j:7687", cluster.settings["neo4j_uri"]))
        return {key.removeprefix("TALENTGRAPH_").lower(): value for key, value in environment.items()}

    def bind_to_loopback(command):
        return [part.replace("0.0.0.0", "127.0.0.1").replace("8000", str(web_port)) for part in command]

    (inbox := tmp_path / "inbox").mkdir()
    (inbox / "ana.txt").write_text("Ana Ruiz\nAccountant with ten years of payroll and Excel.")
    cluster.graph.sources.add(inbox, "cv")
    command = [*services["redis"]["command"], "--bind", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as redis:
        try:
            assert any("Ready to accept" in line for line in redis.stdout)
            for name in ("worker", "scheduler", "web"):
                cluster.start_process(
                    *bind_to_loopback(services[name]["command"]), module="talentgraph", **get_settings(name)
                )
            cluster.wait_until(lambda: list_ids(cluster.graph))
            check = cluster.start_process(
                *services["worker"]["healthcheck"]["test"][2:], ready_text="", **get_settings("worker")
            )
            assert check.wait(240) == 0
            subprocess.run(
                [sys.executable, *bind_to_loopback(services["web"]["healthcheck"]["test"][2:])], check=True
            )
            assert "WARNING" not in cluster.read_logs()
        finally:
            redis.kill()
