"""The guard on a user's own Cypher."""

import json
import tracemalloc

import pytest

from talentgraph.errors import InputError
from talentgraph.graph.readonly import execution
from talentgraph.graph.readonly.interruptible import add_termination_checks
from tests.support.extractions import make_cv_extraction, write_extractions
from tests.support.waiting import wait_until


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    write_extractions(graph.context.store, make_cv_extraction("ana", "Python"))
    return graph


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (c:Candidate) DETACH DELETE c",
        "MATCH (c:Candidate) CALL (c) { SET c.name = 'x' } RETURN c.id",
        "MATCH (c:Candidate) \\u0053ET c.name = 'x'",
        "FOREACH (n IN [1] | CREATE (:Candidate))",
        "CREATE INDEX FOR (c:Candidate) ON (c.name)",
        "DROP INDEX candidate_text",
        "SHOW USERS",
        "CREATE USER eve SET PASSWORD 'a long password'",
        "SHOW TRANSACTIONS",
        "SHOW SETTINGS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
        "RETURN COUNT { LOAD CSV FROM 'file:///absent.csv' AS row RETURN row }",
        "CALL db.clearQueryCaches()",
        "CALL dbms.listConfig()",
        "CALL db.createLabel('X')",
        "RETURN 1 AS n UNION CALL () { CALL dbms.listConfig() YIELD name RETURN name } RETURN name AS n",
        "RETURN CASE WHEN EXISTS { CALL dbms.listConfig() YIELD name RETURN name } THEN 1 END",
        "CALL () { MATCH (c) RETURN c } IN TRANSACTIONS RETURN c",
    ],
)
def test_write_or_outside_access_is_refused(graph, text):
    with pytest.raises(InputError, match="Only reading the graph"):
        graph.cypher(text)
    assert graph.cypher("MATCH (c:Candidate) RETURN c.name AS name") == [{"name": ""}]


@pytest.mark.parametrize(
    "text",
    [
        "RETURN 'CREATE (n) DELETE n; LOAD CSV' AS set // CALL dbms.listConfig()",
        "// a comment\nMATCH (c:Candidate) RETURN c.id;",
        "CALL db.labels()",
        "CALL db.index.fulltext.queryNodes('candidate_text', 'python') YIELD node RETURN node.id",
        "SHOW INDEXES",
    ],
)
def test_read_query_is_allowed(graph, text):
    assert graph.cypher(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("RETRN 1", r"Invalid input 'RETRN'.*\(line 1, column 1\)$"),
        ("RETURN 1; MATCH (n) DELETE n", "one statement"),
        ("RETURN $absent", "absent"),
        ("RETURN 1 / 0", "by zero"),
        (" ", "empty"),
        pytest.param("RETURN " + "(" * 3000 + "1" + ")" * 3000, "nest 40 deep", id="nested"),
        pytest.param("RETURN '\udcff'", "cannot be sent", id="not text"),
    ],
)
def test_invalid_query_is_explained(graph, text, message):
    with pytest.raises(InputError, match=message):
        graph.cypher(text)


def test_plugin_function_in_the_plan_is_refused(graph, monkeypatch):
    # The test server has no plugin, so one of its own functions is declared to be one.
    monkeypatch.setattr(execution, "load_query", lambda name: "RETURN 'vector.similarity.cosine' AS name")
    with pytest.raises(InputError, match="belongs to a plugin"):
        graph.cypher("MATCH (c) WHERE `vector`.similarity.cosine (c.embedding, [1]) > 0 RETURN c")


def test_result_over_the_row_limit_is_an_error_and_never_truncated(graph):
    assert len(graph.cypher("UNWIND range(1, 5) AS n RETURN n", max_rows=5)) == 5
    with pytest.raises(InputError, match="more than 5 rows"):
        graph.cypher("UNWIND range(1, 6) AS n RETURN n", max_rows=5)
    with pytest.raises(InputError, match="more than 10,000 rows"):
        graph.cypher("UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b RETURN a")
    wait_until_idle(graph)


def wait_until_idle(graph):
    query = "SHOW TRANSACTIONS YIELD metaData WHERE metaData.query_id IS NOT NULL"
    wait_until(lambda: not graph.context.store.read(query), timeout=30)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("RETURN reduce(s = 'x', n IN range(1, 26) | s + s)", "a row of more than 1 MB"),
        ("RETURN [n IN range(1, 1000) | $text]", "a row of more than 1 MB"),
        ("UNWIND range(1, 1000) AS n RETURN $text", "returns more than 4 MB"),
        ("UNWIND range(1, 1000) AS n RETURN [m IN range(1, 10000) | 0]", "returns more than 4 MB"),
    ],
)
def test_large_result_is_refused_in_bounded_memory(graph, text, message):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            graph.cypher(text, {"text": "x" * 100_000}, max_mb=4, timeout=120)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 10_000_000
    assert len(graph.cypher("UNWIND range(1, 30) AS n RETURN $text", {"text": "x" * 100_000}, max_mb=4)) == 30


@pytest.mark.parametrize(
    "text",
    [
        "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(b)",
        "RETURN reduce(s = 0, a IN range(1, 1000000) | s + reduce(t = 0, b IN range(1, 1000000) | t + 1))",
        "RETURN REDUCE /* ( */ (s = 0, `a` in range(1, 1000000000000) | s + 1)",
        "RETURN 'a\\u0027 AS a, reduce\\u0028s = 0, n IN range(1, 1000000000000) | s + 1) AS b // '",
        "WITH range(1, 100000) AS l RETURN [a IN l WHERE any(b IN l WHERE a + b < 0 OR a * b < 0)]",
        "RETURN [n IN range(1, 1000000000000) WHERE n < 0 | n]",
        "WITH range(1, 100000) AS l RETURN [a IN l | size([b IN l | a + b])]",
    ],
)
def test_slow_query_ends_in_neo4j_without_a_restart(graph, monkeypatch, text):
    monkeypatch.setattr(execution, "stop_server_if_stuck", lambda *arguments: None)
    with pytest.raises(InputError, match=r"limit of 1\.5 s"):
        graph.cypher(text, timeout=1.5)
    wait_until_idle(graph)


@pytest.mark.parametrize(
    "text",
    [
        "RETURN [n IN [1, 2, null] WHERE n = 1 OR NOT n < 2 XOR false | n * 2], [n IN null | n]",
        "RETURN [n IN [[1], []] | [m IN n | {m: m}]], [1 IN [1], 2 IN [1]], '[n IN l | n]' // [n IN l | n]",
        "RETURN single(n IN [1, null] WHERE(n = 1)), all(n IN [] WHERE false), none(n IN [1] WHERE n > 1)",
        "UNWIND [1, 2] AS n RETURN DISTINCT sum(reduce(s = 0, m IN [n, 3] | s + m)) ORDER BY 1",
        "UNWIND [2, 1] AS n RETURN [m IN [n] | m], count(*) ORDER BY [m IN [n] | m]",
        "MATCH (c:Candidate) RETURN [n IN [c] WHERE n:Ad|Candidate | n.id], [n IN [c] | n:Ad|Candidate]",
        "MATCH (c:Candidate) RETURN [(c)-[:HAS|REQUIRES]->(e) WHERE e.name IN ['Python'] | e.name]",
        "MATCH p = shortestPath((:Candidate)-[*]-(:Entity)) WHERE all(r IN relationships(p) WHERE r:HAS) "
        "RETURN length(p)",
        "WITH {where: [1]} AS map, [2] AS where RETURN [n IN map.where | n], [n IN where | n]",
    ],
)
def test_termination_checks_keep_rows_and_column_names(graph, text):
    expected = graph.context.store.read(text)
    assert expected
    assert graph.cypher(text) == expected


def test_query_without_list_expressions_is_not_rewritten():
    text = "MATCH (c WHERE c.id IN $ids)-[r:HAS|REQUIRES]->() RETURN 'any(n IN l WHERE n)'"
    assert add_termination_checks(text) == text


def test_the_command_prints_any_value_as_json(graph, cli):
    text = """MATCH path = (:Candidate {id: $id})-[:HAS]->()
              RETURN path, $n + 1 AS n, date('2024-05-01') AS day, duration('P1D') AS span, 0.0 / 0 AS nan"""
    row = json.loads(cli("cypher", text, "-p", "id=ana", "-p", "n=1", "--json").stdout)
    candidate, edge, skill = row.pop("path")
    assert (candidate["id"], edge["_type"], skill["_labels"]) == ("ana", "HAS", ["Entity", "TechnicalSkill"])
    assert row == {"n": 2, "day": "2024-05-01", "span": "P1D", "nan": "nan"}
