"""Authentication, authorization, cross-origin requests, size limits and the audit log."""

import hashlib
import json
import re
import socket

import pytest

from talentgraph.errors import InputError
from talentgraph.web import limits
from tests.support.extractions import make_ad_extraction, make_cv_extraction, write_extractions
from tests.support.web import OWNER_SECRET, get_error_code, make_auth_headers

PAGES = ["/", "/candidates", "/ads/x", "/import", "/explore", "/queries", "/panels/alike", "/duplicates"]
READ_ONLY_POST_PATHS = {
    "/api/cypher",
    "/api/parse",
    "/api/shortlist",
    "/api/shortlist/requirements",
    "/api/shortlist/why",
    "/api/shortlist/export",
    "/api/candidates/{id}/export",
}


def list_operations(owner_client):
    paths = owner_client.get("/api/openapi.json").json()["paths"]
    return [(method, path, re.sub(r"{\w+}", "x", path)) for path in paths for method in paths[path]]


def test_every_route_requires_a_token(graph, owner_client, anonymous_client):
    assert len(list_operations(owner_client)) > 30
    for method, _, url in [*list_operations(owner_client), ("get", "", "/api/openapi.json")]:
        response = anonymous_client.request(method, url)
        assert (get_error_code(response), response.headers["WWW-Authenticate"]) == ("unauthorized", "Bearer")
    for url in PAGES:
        response = anonymous_client.get(url)
        assert (response.status_code, 'action="/sign-in"' in response.text) == (401, True)
    for headers in (
        make_auth_headers("wrong"),
        {"Authorization": f"Basic {OWNER_SECRET}"},
        {"Authorization": "Bearer"},
    ):
        assert anonymous_client.get("/api/ads", headers=headers).status_code == 401
    assert anonymous_client.get("/api/ads", params={"token": OWNER_SECRET}).status_code == 401
    assert anonymous_client.get("/health").status_code == 200


def test_the_link_signs_in_and_removes_the_token_from_the_url(graph, anonymous_client):
    assert anonymous_client.get("/", params={"token": "wrong"}).status_code == 401
    response = anonymous_client.get("/", params={"token": OWNER_SECRET})
    assert (response.status_code, response.headers["Location"]) == (303, "/")
    assert {"httponly", "samesite=lax"} <= set(response.headers["Set-Cookie"].lower().split("; "))
    page = anonymous_client.get("/")
    assert (page.status_code, page.headers["Cache-Control"]) == (200, "no-store")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    anonymous_client.post("/sign-out", headers={"Origin": str(anonymous_client.base_url).rstrip("/")})
    assert anonymous_client.get("/").status_code == 401


@pytest.mark.parametrize("host", ["other.example", "127.0.0.1.other.example", "localhost.example:80", "["])
def test_an_unknown_host_header_is_rejected(owner_client, host):
    assert get_error_code(owner_client.get("/api/totals", headers={"Host": host})) == "invalid"
    assert owner_client.get("/", headers={"Host": host}).status_code == 400
    assert owner_client.get("/api/totals", headers={"Host": "localhost:1234"}).status_code == 200


def test_a_cookie_authorizes_only_same_origin_writes(graph, anonymous_client):
    anonymous_client.post("/sign-in", data={"token": OWNER_SECRET})
    body = {"text": "RETURN 1 AS one"}
    for origin in ("https://other.example", "http://127.0.0.1:1", "null", None):
        response = anonymous_client.post(
            "/api/cypher", json=body, headers={"Origin": origin} if origin else {}
        )
        assert get_error_code(response) == "forbidden"
    same_origin_headers = {"Origin": str(anonymous_client.base_url).rstrip("/")}
    assert anonymous_client.post("/api/cypher", json=body, headers=same_origin_headers).json()["items"] == [
        {"one": 1}
    ]


def test_a_read_only_token_changes_nothing(graph, owner_client):
    headers = make_auth_headers(graph.access.add_token("guest", read_only=True))
    for method, path, url in list_operations(owner_client):
        is_allowed = path != "/api/audit" and (method == "get" or path in READ_ONLY_POST_PATHS)
        assert (owner_client.request(method, url, headers=headers).status_code != 403) == is_allowed, path
    assert 'type="file"' in owner_client.get("/import").text
    assert 'type="file"' not in owner_client.get("/import", headers=headers).text


def test_a_named_token_is_stored_hashed_and_can_be_revoked(graph, cli, anonymous_client):
    secret = json.loads(cli("tokens", "add", "Ana", "--json").stdout)["token"]
    assert secret not in json.dumps(graph.cypher("MATCH (n) RETURN n"))
    anonymous_client.post("/sign-in", data={"token": secret})
    assert "Ana" in anonymous_client.get("/import").text
    for name in ("Ana", "Owner", "a\x1b[2Jb"):
        with pytest.raises(InputError):
            graph.access.add_token(name)
    assert [(token.name, token.read_only) for token in graph.access.list_tokens()] == [("Ana", False)]
    assert cli("tokens", "revoke", "Ana").returncode == 0
    assert anonymous_client.get("/import").status_code == 401
    assert anonymous_client.get("/api/ads", headers=make_auth_headers(secret)).status_code == 401


def test_the_audit_log_records_user_and_action_but_no_candidate_name(graph, owner_client, cli):
    write_extractions(
        graph.context.store,
        make_ad_extraction("job", "Python"),
        make_cv_extraction("ana-ruiz", "Python", "Java"),
    )
    headers = make_auth_headers(graph.access.add_token("Bo"))
    owner_client.post("/api/candidates/ana-ruiz/export")
    owner_client.post(
        "/api/corrections/remove", json={"document": "ana-ruiz", "entity": "java"}, headers=headers
    )
    records = owner_client.get("/api/audit").json()["items"]
    assert [(record["by"], record["action"], record["subjects"][0]) for record in records] == [
        ("Bo", "correct: remove", "ana-ruiz"),
        ("owner", "export candidate", "ana-ruiz"),
    ]
    assert "ruiz" not in json.dumps(graph.cypher("MATCH (r:AuditRecord) RETURN r"))
    graph.forget("ana-ruiz", rebuild=False)
    output = cli("audit", "ana-ruiz", "--json").stdout
    assert len(output.splitlines()) == 2
    assert "ruiz" not in output


def test_cypher_is_audited_without_its_text(graph, owner_client):
    write_extractions(
        graph.context.store, make_cv_extraction("ana-ruiz", "Python"), make_cv_extraction("li", "Go")
    )
    headers = make_auth_headers(graph.access.add_token("guest", read_only=True))
    text = "MATCH (c:Candidate {id: 'ana-ruiz'}) RETURN c"
    assert owner_client.post("/api/cypher", json={"text": text}, headers=headers).status_code == 200
    form = {"text": "MATCH (c {id: 'li'}) RETURN c.id"}
    assert owner_client.post("/queries", data=form, follow_redirects=True).status_code == 200
    too_large = {"text": "RETURN reduce(s = 'ruiz', n IN range(1, 21) | s + s)"}
    response = owner_client.post("/api/cypher", json=too_large, headers=headers)
    assert response.json()["error"]["message"].endswith("more than 4 MB; return smaller values.")
    assert [
        (record.by, record.action, record.subjects) for record in graph.access.list_audit_records().items
    ] == [
        ("guest", "run cypher: refused", []),
        ("owner", "run cypher", ["li"]),
        ("guest", "run cypher", ["ana-ruiz"]),
    ]
    assert "ruiz" not in str(graph.context.store.read("MATCH (r:AuditRecord) RETURN properties(r)"))


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (n) RETURN n",
        "MATCH (n:$('Audit' + 'Record')) RETURN [name IN keys(n) | n[name]]",
        "MATCH (n) WITH elementId(n) AS id MATCH (m) WHERE elementId(m) = id RETURN properties(m)",
    ],
)
def test_read_only_token_reads_no_audit_record_or_token_through_cypher(graph, owner_client, text):
    secret = graph.access.add_token("guest", read_only=True)
    graph.access.record_action("Bo Lind", "export candidate")
    response = owner_client.post("/api/cypher", json={"text": text}, headers=make_auth_headers(secret))
    assert response.status_code == 200
    for private in ("Bo Lind", "export candidate", "guest", hashlib.sha256(secret.encode()).hexdigest()):
        assert private not in response.text


def test_a_request_over_a_size_limit_is_rejected(graph, owner_client, monkeypatch):
    large_body = b" " * (limits.MAX_BODY_BYTES + 1)
    assert get_error_code(owner_client.post("/api/shortlist", content=large_body)) == "too_large"
    assert get_error_code(owner_client.post("/api/shortlist", content=iter([large_body]))) == "too_large"
    response = owner_client.post("/api/shortlist", json={"text": "a" * (limits.MAX_PASTED_CHARACTERS + 1)})
    assert "50000 characters" in response.json()["error"]["message"]
    monkeypatch.setattr(limits, "MAX_UPLOAD_BYTES", 1000)
    response = owner_client.post("/api/imports", data={"kind": "cv"}, files={"files": ("a.txt", b"a" * 1001)})
    assert get_error_code(response) == "too_large"


def test_an_internal_error_leaks_no_exception_message(graph, owner_client, monkeypatch, caplog):
    error = TypeError("Ana Ruiz")

    def raise_error():
        raise error

    monkeypatch.setattr(graph.browsing, "count_documents_and_entities", raise_error)
    response = owner_client.get("/api/totals")
    assert get_error_code(response) == "internal"
    assert "TypeError" in caplog.text
    assert "Ruiz" not in response.text + caplog.text


def test_a_port_in_use_is_reported_with_a_remedy(cli):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = cli("serve", "--port", listener.getsockname()[1])
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "--port" in result.stderr
