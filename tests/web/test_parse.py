import json
from threading import BoundedSemaphore

import pytest

from talentgraph import TalentGraph
from talentgraph.web import limits
from talentgraph.web.rest import imports
from tests.support.structured_cv import CV_TEXT, EXPECTED_WORK
from tests.support.web import get_error_code, make_auth_headers


def test_parse_needs_no_database_and_stores_nothing(serve_app, tmp_path):
    files = [("files", ("maren.txt", CV_TEXT.encode())), ("files", ("empty.pdf", b""))]
    with TalentGraph.open(home=tmp_path) as graph, serve_app(graph) as client:
        body = client.post("/api/parse", files=files).json()
    assert [resume["work"] for resume in body["resumes"]] == [EXPECTED_WORK]
    assert [(result["status"], result["code"]) for result in body["report"]] == [
        ("failed", "input_file_empty")
    ]
    assert list(tmp_path.iterdir()) == []


def test_read_only_token_can_upload_more_than_the_general_body_limit(graph, owner_client):
    headers = make_auth_headers(graph.access.add_token("guest", read_only=True))
    content = json.dumps({"id": 1, "Body": CV_TEXT, "photo": "a" * limits.MAX_BODY_BYTES}).encode()
    form = {"source": "ats", "columns": "text=Body"}
    response = owner_client.post(
        "/api/parse", files={"files": ("cvs.jsonl", content)}, data=form, headers=headers
    )
    assert [resume["meta"]["id"] for resume in response.json()["resumes"]] == ["ats:1"]


@pytest.mark.parametrize(
    ("module", "name", "value", "code"),
    [
        (limits, "MAX_UPLOAD_BYTES", 100, "too_large"),
        (limits, "MAX_PARSED_CVS", 1, "invalid"),
        (imports, "_parse_semaphore", BoundedSemaphore(0), "busy"),
    ],
)
def test_request_over_a_limit_is_refused(serve_app, tmp_path, monkeypatch, module, name, value, code):
    monkeypatch.setattr(module, name, value)
    files = [("files", (file_name, CV_TEXT.encode())) for file_name in ("a.txt", "b.txt")]
    with TalentGraph.open(home=tmp_path) as graph, serve_app(graph) as client:
        assert get_error_code(client.post("/api/parse", files=files)) == code
