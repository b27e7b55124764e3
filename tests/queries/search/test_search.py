import itertools
import json

import pytest

from talentgraph.records import DocumentKind
from tests.support.extractions import link_entities, make_ad_extraction, make_cv_extraction, write_extractions


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    write_extractions(
        graph.context.store,
        make_ad_extraction("backend", "Java", "Kubernetes"),
        make_ad_extraction("data", "Python"),
        make_cv_extraction("java", "Java", "SQL"),
        make_cv_extraction("js", "JavaScript", "Python"),
        make_cv_extraction("python", "Python", "Python", "Python", "SQL"),
        make_cv_extraction("both", "Python", "Java"),
        make_cv_extraction("python-text", text="Automated the reports with python."),
        make_cv_extraction("c", "C", text="Firmware in C."),
        make_cv_extraction("cpp", "C++"),
        make_cv_extraction("csharp", "C#", ".NET"),
        make_cv_extraction("c-list", text="Languages: Ada, C/C++11, Lisp"),
        make_cv_extraction("csharp-text", text="Wrote c# services on .Net."),
        make_cv_extraction(
            "decoy", text="John C. Smith raised net profit. Fixed A/C units. R&D. Ready to go. jo@example.net"
        ),
        make_cv_extraction("kube", "Kubernetes"),
        make_cv_extraction("kube-short", "K8s"),
        make_cv_extraction("kube-text", text="Ran Kubernetes clusters."),
        make_cv_extraction("go", "Golang"),
        make_cv_extraction("excel", "Excel", "account reconciliation"),
        make_cv_extraction(
            "vendor", "matching vendor statements", text="Senior accountant at Société Générale"
        ),
    )
    link_entities(graph.context.store, "KIND_OF", "matching vendor statements", "account reconciliation")
    return graph


def search_ids(graph, text):
    return {hit.id for hit in graph.search(text, limit=None).hits}


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("java", "java both"),
        ("JS", "js"),
        ("python AND NOT java", "js python python-text"),
        ("C", "c c-list"),
        ("c++", "cpp c-list"),
        ("C#", "csharp csharp-text"),
        (".NET", "csharp csharp-text"),
        ("R", ""),
        ("k8s", "kube kube-short kube-text"),
        ("kubernetes", "kube kube-short kube-text"),
        ("golang", "go"),
        ("ms excel", "excel"),
        ('"account reconciliation"', "excel vendor"),
        ('"net profit"', "decoy"),
        ('"profit net"', ""),
        ("profit net", "decoy"),
        ("accountan*", "vendor"),
        ("ª OR ½ OR ⅷ OR 数据", ""),
        ("SOCIÉTÉ", "vendor"),
        (r"id:java OR jav? OR jaba~ OR zz\ OR [zz OR /ja.+/ OR {zz^2}", ""),
    ],
)
def test_search_returns_expected_ids(graph, text, ids):
    assert search_ids(graph, text) == set(ids.split())


def test_operators_agree_with_python_boolean_operators(graph):
    all_ids = {row["id"] for row in graph.cypher("MATCH (c:Candidate) RETURN c.id AS id")}
    ids_by_term = {term: search_ids(graph, term) for term in ("python", "java", "sql")}
    negations = ("", "not")
    for outer, inner, left, right in itertools.product(("and", "or"), ("and", "or"), negations, negations):
        text = f"{left} python {outer} {right} (java {inner} not sql)"
        expected = {
            id for id in all_ids if eval(text, {term: id in ids for term, ids in ids_by_term.items()})
        }
        assert search_ids(graph, text) == expected, text


def test_ranking_and_limit(graph):
    assert [hit.id for hit in graph.search("python").hits] == ["python", "both", "js", "python-text"]
    results = graph.search("python OR java", limit=1)
    assert [(hit.id, hit.found) for hit in results.hits] == [("both", ["python", "java"])]
    assert results.total == 5


@pytest.mark.parametrize(("text", "ids"), [("k8s", ["backend"]), ("NOT java", ["data"]), ("data", ["data"])])
def test_ads_are_searched_too(graph, text, ids):
    assert [ad.id for ad in graph.browse(DocumentKind.AD, text).items] == ids


def test_the_search_command_reports_truncation(graph, cli):
    result = cli("search", "python AND NOT java", "--limit", 2, "--json")
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["python", "js"]
    assert "2 of 3" in result.stderr


def test_a_search_works_after_the_connection_was_closed(graph):
    expected = search_ids(graph, "python")
    graph.close()
    assert search_ids(graph, "python") == expected != []
