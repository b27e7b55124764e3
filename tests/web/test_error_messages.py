"""Web users get the web's remedy, and no command-line option, identifier or exception name."""

import re

import pytest

from tests.support.extractions import make_ad_extraction, make_cv_extraction, write_extractions
from tests.support.web import wait_for_import

NEW_TAG = {"document": "ana", "wording": "Zig"}
INTERNAL_TERM = re.compile(r"--|technical_skill|field_of_study|[a-z]Error\b")


@pytest.mark.parametrize(
    ("route", "body", "reason", "expected_text"),
    [
        ("corrections/add", NEW_TAG, "entity_type_required", "needs a type"),
        ("corrections/add", NEW_TAG | {"preferred": True}, "preferred_on_candidate", "Do not mark it"),
        ("corrections/add", NEW_TAG | {"document": "both"}, "ambiguous_kind", "Choose its kind."),
        ("corrections/add", NEW_TAG | {"document": "nobody"}, "unknown_document_id", "nobody"),
        (
            "corrections/rename",
            {"entity": "statistics", "name": "S"},
            "ambiguous_corrected_entity",
            "field of study",
        ),
        ("duplicates/part", {"document": "ana"}, "not_merged", "list of duplicates"),
        ("cypher", {"text": "UNWIND range(0, 1000) AS n RETURN n"}, "cypher_too_many_rows", "add a LIMIT."),
    ],
)
def test_an_error_has_a_reason_and_the_web_remedy(store, owner_client, route, body, reason, expected_text):
    write_extractions(
        store,
        make_cv_extraction("ana", "Statistics"),
        make_cv_extraction("both", "field_of_study:Statistics"),
        make_ad_extraction("both", "SQL"),
    )
    error = owner_client.post(f"/api/{route}", json=body).json()["error"]
    assert error["reason"] == reason
    assert expected_text in error["message"]
    assert not INTERNAL_TERM.search(error["message"])


def test_an_error_has_its_parameters(graph, owner_client):
    error = owner_client.get("/api/ads/nothing").json()["error"]
    assert (error["code"], error["parameters"]["id"]) == ("not_found", "nothing")


@pytest.mark.parametrize(
    ("name", "content", "columns", "expected_texts"),
    [
        ("a.csv", "id,Blurb\n1,Cook", "", ["Columns", "text=NAME"]),
        ("a.csv", "text,posted\nCook,03/04/2025", "", ["Columns", "dates=day-first"]),
        ("a.csv", "text\nCook", "dates=soon", ["Columns", "dates=day-first"]),
        ("a.csv", "text\nCook", "colour=Red", ["colour", "unknown"]),
        ("a.pdf", "%PDF-1.7\n1 0 obj", "", ["damaged"]),
    ],
)
def test_an_import_report_has_the_web_remedy(graph, owner_client, name, content, columns, expected_texts):
    response = owner_client.post(
        "/api/imports", data={"kind": "ad", "columns": columns}, files={"files": (name, content)}
    )
    job, report = wait_for_import(owner_client, response)
    message = job["error"] or report[0]["reason"]
    assert all(text in message for text in expected_texts), message
    assert not INTERNAL_TERM.search(message)


def test_each_interface_adds_its_remedy_to_a_stored_sync_error(graph, owner_client, cli, tmp_path):
    (tmp_path / "ads.csv").write_text("id,Blurb\n1,Cook")
    graph.sources.add(tmp_path, "ad")
    graph.sources.sync()
    [source] = owner_client.get("/api/sources").json()["items"]
    assert "Columns" in source["error"] and not INTERNAL_TERM.search(
        source["error"].replace(str(tmp_path), "")
    )
    assert "--column" in cli("sources", "list", "--json").stdout
