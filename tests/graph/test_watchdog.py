import pytest

from talentgraph.errors import InputError
from talentgraph.graph.readonly import watchdog
from tests.support.extractions import make_cv_extraction, write_extractions
from tests.support.waiting import wait_until


@pytest.mark.restarts_neo4j
def test_query_that_ignores_termination_is_ended_by_stopping_the_local_server(graph, monkeypatch):
    write_extractions(graph.context.store, make_cv_extraction("ana", "Python"))
    monkeypatch.setattr(watchdog, "GRACE_SECONDS", 1)
    graph.cypher("RETURN $text =~ '(.*a){30}x'", {"text": "a"})  # Caches the plan.
    with pytest.raises(InputError, match="limit of 2 s"):
        graph.cypher("RETURN $text =~ '(.*a){30}x'", {"text": "a" * 80}, timeout=2)
    # An unclean stop would take `STOP_TIMEOUT_SECONDS`, which is 120.
    wait_until(lambda: not graph.db.status(), timeout=60)
    # A stream is not retried, so its open connection must start the server first.
    assert list(graph.context.store.stream("RETURN 1 AS one")) == [{"one": 1}]
    assert graph.cypher("MATCH (c:Candidate) RETURN c.id AS id", timeout=300) == [{"id": "ana"}]
