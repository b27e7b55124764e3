"""The CLI and REST clients of a running graph, and sampled inputs for their requests."""

import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx

from benchmarks.measurement import Measurement, measure_command
from talentgraph import TalentGraph

TemplateValues = dict[str, str]

_COMMAND = (sys.executable, "-m", "talentgraph")
_MOST_USED_CLAUSE = "RETURN e.name AS value ORDER BY COUNT { (e)--() } DESC, value LIMIT 100"


def measure_cli(graph: TalentGraph, *arguments: object) -> Measurement:
    return measure_command([*_COMMAND, *arguments], _build_environment(graph))[0]


@contextmanager
def run_in_background(graph: TalentGraph, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(
        [*_COMMAND, *arguments],
        env={**os.environ, **_build_environment(graph)},
        stdout=subprocess.PIPE if "--json" in arguments else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@dataclass(frozen=True)
class ServerClient:
    client: httpx.Client
    pid: int

    def call_route(self, route: str, **request: Any) -> httpx.Response:
        """Request `route`, which is an HTTP method and a path."""
        return self.client.request(*route.split(" ", 1), **request).raise_for_status()

    def get_template(self, path: str, values: TemplateValues, inputs: TemplateValues) -> httpx.Response:
        """Request `path` with the query `values`, after replacing each `{name}` in both from `inputs`."""
        parameters = {name: value.format_map(inputs) for name, value in values.items()}
        return self.call_route(f"GET {path.format_map(inputs)}", params=parameters)


@contextmanager
def serve_graph(graph: TalentGraph) -> Iterator[ServerClient]:
    with run_in_background(graph, "serve", "--port", "0", "--json") as process:
        assert process.stdout
        server_info = json.loads(process.stdout.readline())
        headers = {"Authorization": f"Bearer {server_info['token']}"}
        with httpx.Client(
            base_url=server_info["url"], headers=headers, timeout=900, trust_env=False
        ) as client:
            yield ServerClient(client, process.pid)


def sample_inputs(graph: TalentGraph, count: int) -> list[TemplateValues]:
    """Return template values: an ad, a CV, and names from the 100 most frequent, so slowest, of each type.

    The ads are those that were loaded first, so that graphs of every size are queried with the same ones.
    """

    def read_column(query: str) -> list[Any]:
        return [row["value"] for row in graph.context.store.read(query, count=count)]

    ads = read_column(
        "MATCH (a:Ad) WHERE (a)-[:REQUIRES]->() AND a.language = 'en' "
        "WITH a ORDER BY a.written_at LIMIT $count RETURN [a.id, a.text] AS value"
    )
    cvs = read_column("MATCH (c:Candidate) WHERE c.unscorable IS NULL RETURN c.id AS value LIMIT $count")
    skills, titles, credentials, organizations = (
        read_column(f"MATCH (e:{label}) {_MOST_USED_CLAUSE}")
        for label in ("TechnicalSkill", "Title", "Credential", "Organization")
    )
    choose = random.Random(0).choice
    return [
        {
            "ad": ad,
            "text": f"{text}\nThank you.",  # An unchanged text would resolve to the stored ad.
            "candidate": cv,
            "entity": (skill := choose(skills)),
            "prefix": skill[:3],
            "title": choose(titles),
            "search": f'("{skill}" OR "{choose(skills)}") AND NOT "{choose(skills)}"',
            "credential": choose(credentials),
            "organization": choose(organizations),
        }
        for (ad, text), cv in zip(ads, cvs, strict=False)
    ]


def _build_environment(graph: TalentGraph) -> dict[str, str]:
    return {"TALENTGRAPH_HOME": str(graph.context.settings.home)}
