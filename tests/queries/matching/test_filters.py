"""Filters on distance, places, language levels, source and date, and the options that pass them."""

import json

import pytest

from talentgraph.errors import InputError
from talentgraph.queries.matching.filters import FAILURE_MESSAGES
from talentgraph.records import Document, DocumentKind
from tests.support.errors import raises_code

AD = "Data Engineer\nLocation: Leeds, UK\nYou need Python and SQL."
CV_ROWS = [
    ("agency:ana", "Leeds, UK", "2026-03-01", "Languages: French (C1), German (native)"),
    ("agency:bo", "Bradford, UK", "2021-06-15", "Languages: French (A1)"),
    ("fair:cy", "Cambridge, UK", "2025-01-01", "Languages: French, Spanish"),
    ("fair:di", "Paris, France", "2019-01-01", "Languages: French (B1)"),
    ("fair:ed", "Remote", "2024-12-31", "I like chess."),
]


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    cvs = [
        Document(
            DocumentKind.CV,
            id,
            f"Data Engineer\nI build data pipelines in Python and SQL.\n{line}",
            fields={"location": location},
            updated=updated,
        )
        for id, location, updated, line in CV_ROWS
    ]
    graph.ingest(cvs, "cv")
    graph.ingest(
        Document(DocumentKind.AD, "job", "Analyst\nYou need SQL.", fields={"location": "York, UK"}), "ad"
    )
    return graph


def join_record_ids(ids):
    return " ".join(sorted(id.partition(":")[2] for id in ids))


@pytest.mark.parametrize(
    ("filters", "expected", "failure"),
    [
        ({"near": "Leeds", "within": 5}, "ana", "near"),
        ({"near": "Leeds"}, "ana bo", "near"),
        ({"near": "Cambridge", "within": 10}, "cy", "near"),
        ({"place": ["Bradford", "France"]}, "bo di", "place"),
        ({"place": "UK"}, "ana bo cy", "place"),
        ({"languages": "French"}, "ana cy di", "languages"),
        ({"languages": "French A1"}, "ana bo cy di", "languages"),
        ({"languages": "french b1"}, "ana di", "languages"),
        ({"languages": ["French:fluent", "native German"]}, "ana", "languages"),
        ({"source": "Agency"}, "ana bo", "source"),
        ({"updated_since": "2025"}, "ana cy", "updated_since"),
        ({"updated_since": "2025-01-02"}, "ana", "updated_since"),
    ],
)
def test_a_filter_selects_candidates_and_why_names_it(graph, filters, expected, failure):
    assert join_record_ids(match.id for match in graph.match(AD, **filters)) == expected
    assert graph.why(AD, "fair:ed", **filters).ruled_out == (FAILURE_MESSAGES[failure],)


def test_why_distinguishes_a_low_level_from_a_missing_language(graph):
    assert graph.why(AD, "agency:bo", languages="French").ruled_out == (FAILURE_MESSAGES["language_level"],)


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"languages": "Germn B2"}, "Did you mean German?"),
        ({"languages": "French:superb"}, "no known level"),
        ({"source": "agncy"}, "Did you mean agency?"),
        ({"place": ["Leeds", "Manchster"]}, "Did you mean Manchester"),
        ({"near": "Manchster"}, "Did you mean Manchester"),
        ({"within": 10}, "needs a town"),
        ({"near": "Leeds", "within": float("nan")}, "0 or more"),
        ({"updated_since": "last year"}, "is not a date"),
    ],
)
def test_an_unusable_value_is_an_error(graph, filters, message):
    with pytest.raises(InputError, match=message):
        graph.match(AD, **filters)


def test_a_known_language_that_nobody_has_gives_an_empty_list(graph):
    assert graph.match(AD, languages="Japanese") == []
    with raises_code(InputError, "unknown_language"):
        graph.match(AD, languages="Python")


def test_the_command_passes_and_saves_filters_examples_and_weights(graph, cli):
    options = ["--near", "Cambridge", "--within", "300", "--language", "French", "--like", "fair:cy"]
    result = cli("match", "job", *options, "--weight", "titles=0", "--save", "--json")
    assert result.returncode == 0, result.stderr
    matches = [json.loads(line) for line in result.stdout.splitlines()]
    assert join_record_ids(match["id"] for match in matches) == "ana cy"
    weights = {part["name"]: part["possible"] for part in matches[0]["parts"]}
    assert weights["titles"] == 0 < weights["examples"]
    assert [match.score for match in graph.match("job")] == [match["score"] for match in matches]
