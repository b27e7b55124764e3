"""The REST API and the pages, on a small graph with known results."""

import csv
import io
import re
from urllib.parse import quote

import openpyxl
import pytest

from talentgraph.records import Document, DocumentKind
from tests.support.web import MARKUP, get_error_code

SPECIAL_CHARACTER_ID = "in box/cv #1?.pdf"
AD = "Data Engineer\nYou need Python and SQL."
CVS = {
    "ana": ("Ana Ruiz", "Data Engineer\nSkills\nPython, SQL", "Leeds"),
    "bo": ("Bo Lind", "Data Engineer\nSkills\nPython, Java", "Leeds"),
    SPECIAL_CHARACTER_ID: ("=SUM(A1)", f"Accountant\nSkills\nExcel, SQL\n{MARKUP}", MARKUP),
}


@pytest.fixture(autouse=True)
def load_documents(graph):
    cvs = [
        Document(DocumentKind.CV, id, text, name=name, fields={"location": location})
        for id, (name, text, location) in CVS.items()
    ]
    fields = {"company": MARKUP, "url": "javascript:alert(1)", "posted": "2026-03-01"}
    graph.ingest(cvs, "cv")
    graph.ingest([Document(DocumentKind.AD, "job", AD, title="Data Engineer", fields=fields)], "ad")


def get_ids(response, field="items"):
    assert response.status_code == 200, response.text
    return [item["id"] for item in response.json()[field]]


def get_shortlist_ids(owner_client, **options):
    return get_ids(owner_client.post("/api/shortlist", json={"ad": "job", **options}), "matches")


def test_a_list_is_paged(owner_client):
    first, second = (owner_client.get("/api/candidates", params={"limit": 2, "offset": n}) for n in (0, 2))
    assert sorted(get_ids(first) + get_ids(second)) == sorted(CVS)
    assert (first.json()["total"], first.json()["next_offset"], second.json()["next_offset"]) == (3, 2, None)
    assert get_ids(owner_client.get("/api/ads/job/matches", params={"limit": 1, "offset": 1})) == ["bo"]


def test_search_and_facets_filter_a_list_and_its_facet_counts(owner_client):
    assert get_ids(owner_client.get("/api/candidates", params={"q": "python AND NOT java"})) == ["ana"]
    facets = {f["key"]: f["documents"] for f in owner_client.get("/api/candidates?q=sql").json()["facets"]}
    assert (facets["technical_skill:sql"], facets["technical_skill:python"]) == (2, 1)
    assert "technical_skill:java" not in facets
    assert get_ids(owner_client.get("/api/candidates?q=sql&facet=technical_skill:python")) == ["ana"]
    assert get_ids(owner_client.get("/api/ads?q=python&facet=status:open")) == ["job"]
    assert get_ids(owner_client.get("/api/ads?facet=status:closed")) == []


def test_a_document_is_found_by_an_id_with_special_characters(owner_client):
    document = owner_client.get(f"/api/candidates/{quote(SPECIAL_CHARACTER_ID, safe='')}").json()
    [tag] = (tag for tag in document["tags"] if tag["key"] == "technical_skill:sql")
    assert document["text"][tag["starts"][0] : tag["ends"][0]] == "SQL"
    assert get_ids(owner_client.get(f"/api/candidates/{quote(SPECIAL_CHARACTER_ID, safe='')}/jobs")) == [
        "job"
    ]


def test_completion_finds_entities_and_documents(owner_client):
    def get_suggestion_ids(**parameters):
        return [item["id"] for item in owner_client.get("/api/completions", params=parameters).json()]

    assert get_suggestion_ids(text="pyt") == ["technical_skill:python"]
    assert get_suggestion_ids(text="pyt", among="language") == []
    assert get_suggestion_ids(text="ruiz an", among="cv") == ["ana"]
    assert owner_client.get("/?find=data engin").headers["Location"] == "/?ad=job"
    assert owner_client.get("/?find=plumber").status_code == 404


def test_a_must_filters_and_the_explanation_names_it(owner_client):
    assert get_shortlist_ids(owner_client)[0] == "ana"
    assert get_shortlist_ids(owner_client, must=["java"]) == ["bo"]
    explanation = owner_client.post(
        "/api/shortlist/why", json={"ad": "job", "must": ["java"], "candidate": "ana"}
    ).json()
    assert "Java" in explanation["reasons"][0]
    explanation = owner_client.post(
        "/api/shortlist/why", json={"ad": "job", "limit": 1, "candidate": "bo"}
    ).json()
    assert "the last one listed" in explanation["reasons"][0]


def test_a_dismissal_survives_an_update_and_can_be_withdrawn(owner_client, graph):
    decision = {"ad": "job", "candidate": "ana"}
    owner_client.post(
        "/api/decisions", json={**decision, "verdict": "dismissed", "note": "Took another job."}
    )
    name, text, _ = CVS["ana"]
    assert (
        graph.ingest(Document(DocumentKind.CV, "ana", f"{text}, Git", name=name), "cv")[0].status == "updated"
    )
    assert get_shortlist_ids(owner_client, limit=1) == ["bo"]
    [stored_decision] = owner_client.get("/api/ads/job/decisions").json()["items"]
    assert (stored_decision["note"], stored_decision["by"]) == ("Took another job.", "owner")
    owner_client.post("/api/decisions", json=decision)
    assert get_shortlist_ids(owner_client, limit=1) == ["ana"]


def test_corrections_and_merges_are_made_recorded_and_undone(owner_client):
    def get_tag_names():
        return {tag["name"] for tag in owner_client.get("/api/candidates/bo").json()["tags"]}

    for action, body in {
        "rename": {"entity": "java", "name": "JVM"},
        "merge": {"entity": "java", "into": "python"},
        "split": {"entity": "java", "wording": "Java", "into": "Javanese"},
    }.items():
        code = owner_client.post(f"/api/corrections/{action}", json=body).json()["code"]
        assert "Java" not in get_tag_names()
        page = owner_client.get("/corrections").text
        assert code in page and "java (technical skill)" in page.lower() and "technical_skill" not in page
        assert owner_client.delete(f"/api/corrections/{code}").status_code == 200
        assert "Java" in get_tag_names()
    owner_client.post("/api/duplicates/merge", json={"document": "ana", "other": "bo"})
    assert owner_client.get("/api/duplicates?joined=true").json()["total"] == 1
    owner_client.post("/api/duplicates/part", json={"document": "bo"})
    assert owner_client.get("/api/candidates").json()["total"] == len(CVS)
    actions = [item["action"] for item in owner_client.get("/api/audit?limit=3").json()["items"]]
    assert actions == ["part duplicate", "merge duplicates", "undo: split"]


def test_career_entries_are_added_changed_and_removed(owner_client):
    def correct(action, **body):
        response = owner_client.post(f"/api/corrections/{action}-entry", json={"candidate": "bo", **body})
        assert response.status_code == 200, response.text
        return [
            row for row in owner_client.get("/api/candidates/bo/career").json() if row["kind"] == "credential"
        ]

    [added] = correct("add", kind="credential", values={"name": "PMP", "year": 2020})
    [changed] = correct("change", entry=added["id"], values={"status": "expired", "year": ""})
    assert (added["year"], changed["year"], changed["status"]) == (2020, None, "expired")
    assert "PMP" in owner_client.get("/corrections").text
    assert correct("remove", entry=changed["id"]) == []


def test_user_input_is_never_read_as_a_file_path(owner_client, tmp_path):
    (path := tmp_path / "ad.txt").write_text(AD)
    assert get_error_code(owner_client.post("/api/shortlist", json={"ad": str(path)})) == "not_found"
    assert get_error_code(owner_client.get(f"/api/ads/{quote(str(path), safe='')}/matches")) == "not_found"
    response = owner_client.post("/api/shortlist/requirements", json={"text": str(path)})
    assert "technical_skill:sql" not in response.text


def test_a_formula_stays_text_in_both_exports(owner_client):
    def export_shortlist(format):
        return owner_client.post(
            "/api/shortlist/export", params={"format": format}, json={"ad": "job"}
        ).content

    rows = list(csv.DictReader(io.StringIO(export_shortlist("csv").decode("utf-8-sig"))))
    assert [row["Name"] for row in rows] == ["Ana Ruiz", "Bo Lind", "'=SUM(A1)"]
    cell = openpyxl.load_workbook(io.BytesIO(export_shortlist("xlsx"))).active["B4"]
    assert (cell.value, cell.data_type) == ("=SUM(A1)", "s")


@pytest.mark.parametrize(
    "url",
    [
        "/",
        f"/?ad=job&compare={quote(SPECIAL_CHARACTER_ID)}&why={quote(SPECIAL_CHARACTER_ID)}",
        "/candidates",
        f"/candidates/{quote(SPECIAL_CHARACTER_ID, safe='')}",
        f"/ads?q={quote(MARKUP)}",
        "/ads/job",
        f"/ads/{quote(MARKUP, safe='')}",
        f"/explore?node={quote(MARKUP)}",
        f"/queries/skill_gap?ad=job&candidate={quote(MARKUP + ' unknown')}",
    ],
)
def test_markup_stays_text_in_pages(owner_client, url):
    page = owner_client.get(url).text
    assert "&lt;script&gt;" in page
    assert not any(raw in page for raw in ("<script>", "<img src=x", 'href="javascript'))


def test_every_catalogue_query_has_a_form_and_a_result(owner_client, graph):
    examples = {"ad": "job", "candidate": "bo", "entity": "python", "title": "data engineer"}
    examples |= {"organization": "acme ltd", "credential": "pmp"}
    graph.corrections.add_entry("bo", "position", {"employer": "ACME", "start": "2020", "end": "2024"})
    graph.corrections.add_entry("bo", "credential", {"name": "PMP"})
    for query in (query for query in graph.list_queries() if not query.needs_vectors):
        arguments = {item.name: examples[item.type] for item in query.parameters if item.default is None}
        assert owner_client.get(f"/api/queries/{query.name}", params=arguments).json()[
            "items"
        ] == graph.query(query.name, **arguments)
        page = owner_client.get(f"/queries/{query.name}", params={**arguments, "show": "graph"})
        assert page.status_code == 200
        assert all(f'name="{item.name}"' in page.text for item in query.parameters)
        table = re.search(
            "<table>.*</table>|$", owner_client.get(page.url.copy_remove_param("show")).text, re.S
        )[0]
        assert "technical_skill" not in table


@pytest.mark.parametrize(
    ("method", "url", "body", "code"),
    [
        ("get", "/api/nothing", None, "not_found"),
        ("get", "/api/ads/nothing", None, "not_found"),
        ("get", "/api/neighbourhood?node=x", None, "not_found"),
        ("put", "/api/ads", None, "method_not_allowed"),
        ("get", "/api/ads?limit=0", None, "invalid"),
        ("get", "/api/ads?offset=99999999999999999999", None, "invalid"),
        ("get", "/api/ads?q=(python", None, "invalid"),
        ("get", "/api/ads?facet=text:x", None, "invalid"),
        ("post", "/api/shortlist", "{", "invalid"),
        ("post", "/api/shortlist", "{}", "invalid"),
        ("post", "/api/shortlist", '{"ad": "job", "musts": ["java"]}', "invalid"),
        ("post", "/api/shortlist", '{"ad": "job", "years": NaN}', "invalid"),
        ("post", "/api/shortlist", '{"ad": "\\ud800"}', "invalid"),
        ("post", "/api/cypher", '{"text": "MATCH (n) DETACH DELETE n"}', "invalid"),
        ("get", "/api/queue", None, "unavailable"),
    ],
)
def test_every_error_has_the_same_schema(owner_client, method, url, body, code):
    response = owner_client.request(method, url, content=body, headers={"Content-Type": "application/json"})
    assert get_error_code(response) == code
