import os

import pytest

from talentgraph.api.doctor import examine
from tests.support.cluster import broker, graph_with_redis, path_with_redis, queue, redis_installed  # noqa: F401


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    """A function that runs one check and returns its findings, except `ok`, as `status: message` lines."""
    for name in os.environ.keys() - {"TALENTGRAPH_CACHE", "TALENTGRAPH_MAVEN_URL"}:
        if name.startswith("TALENTGRAPH_"):
            monkeypatch.delenv(name)

    def run_check(check, **settings):
        findings = examine(only=[check], **{"home": tmp_path / "home", **settings})
        return "\n".join(
            f"{finding.status}: {finding.message}" for finding in findings if finding.status != "ok"
        )

    return run_check
