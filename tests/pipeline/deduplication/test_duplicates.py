import json
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from talentgraph.api.matching import Stored
from talentgraph.errors import InputError
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.records import DocumentKind
from talentgraph.text.person_names import make_name_key
from tests.support.documents import (
    load_and_list_statuses,
    load_documents,
    make_ad,
    make_cv,
    read_skills,
    take_snapshot,
)
from tests.support.errors import raises_code

ANA = {"email": "ana@ruiz.example"}


def list_possible_duplicates(graph):
    return [(pair.id, pair.other, pair.reason) for pair in graph.corrections.duplicates()]


def read_reposts(store):
    return {tuple(row.values()) for row in store.read("MATCH (a)-[:REPOST_OF]->(b) RETURN a.id, b.id")}


def test_a_moved_file_is_a_duplicate_and_its_node_is_not_touched(store):
    originals = make_cv("a", "Ana Ruiz"), make_cv("nameless", ""), make_ad("job")
    load_documents(store, *originals)
    nodes_query = "MATCH (d:Ad|Candidate) RETURN properties(d) ORDER BY d.id"
    before = store.read(nodes_query)
    moved = [
        replace(document, id=f"new/{document.id}", read_at=document.read_at + 100) for document in originals
    ]
    assert load_and_list_statuses(store, *moved) == ["duplicate"] * 3
    assert store.read(nodes_query) == before
    snapshot = take_snapshot(store, ignore=())
    assert load_and_list_statuses(store, *originals, *moved) == ["unchanged"] * 3 + ["duplicate"] * 3
    assert take_snapshot(store, ignore=()) == snapshot


def test_a_newer_cv_updates_the_candidate_and_the_old_one_never_wins_again(store):
    load_documents(store, make_cv("old", "Ana Ruiz", "COBOL", phone="+44 20 7946 0958"))
    [result] = load_documents(store, make_cv("new", "RUIZ, Ána M.", "Rust", phone="020 7946 0958"))
    assert (result.id, result.status) == ("old", "updated")
    assert (result.code, result.parameters) == ("newer_cv_merged", {"id": "new"})
    again = [make_cv(id, "Ana Ruiz", "COBOL", phone="+44 20 7946 0958") for id in ("old", "copy-of-old")]
    assert load_and_list_statuses(store, *again) == ["unchanged", "duplicate"]
    assert read_skills(store) == {"old": {"Rust", "COBOL"}}
    assert store.read("MATCH (c:Candidate) RETURN c.name AS name") == [{"name": "RUIZ, Ána M."}]
    assert resolve_document_id(store, DocumentKind.CV, "new") == "old"


def test_a_cv_that_lacks_the_latest_job_is_the_older_in_any_arrival_order(store):
    newer, older = (
        make_cv("a", "Ana Ruiz", "Rust since 2024-03", **ANA),
        make_cv("b", "Ana Ruiz", "COBOL 2015-01", **ANA),
    )
    assert load_and_list_statuses(store, newer, older) == ["added", "duplicate"]
    assert store.read("MATCH (c:Candidate) RETURN c.text AS text")[0]["text"].startswith(newer.text)


@pytest.mark.parametrize(
    "contact",
    [
        {},
        {"email": "[EMAIL]"},
        {"email": "your.name@example.com"},
        {"email": "john.doe@email.com"},
        {"email": "recruitment@agency.example"},
        {"phone": "(555) 555-5555"},
        {"phone": "123-456-7890"},
        {"phone": "000 000 0000"},
    ],
)
def test_a_shared_name_or_placeholder_never_merges_two_people(graph, store, contact):
    namesakes = make_cv("a", "Li Wei", "Go", **contact), make_cv("b", "Li Wei", "SQL", **contact)
    assert load_and_list_statuses(store, *namesakes) == ["added"] * 2
    assert list_possible_duplicates(graph) == [("a", "b", "same name only")]


@pytest.mark.parametrize("name", ["", "Your Name", "[NAME]", "Firstname Lastname", "N/A"])
def test_a_placeholder_is_not_a_name(name):
    assert make_name_key(name) is None
    assert make_name_key(f"Na {name} Lasters")


def test_a_contact_that_gains_a_second_name_unmerges_the_namesakes(store):
    agency = {"email": "sue@hire.example"}
    load_documents(store, make_cv("a", "Li Wei", "Go", **agency), make_cv("b", "Li Wei", "SQL", **agency))
    load_documents(store, make_cv("c", "Tom Hale", "Rust", **agency))
    assert read_skills(store) == {"a": {"Go"}, "b": {"SQL"}, "c": {"Rust"}}


def test_records_with_their_own_ids_are_not_merged_and_are_flagged(graph, store):
    records = [
        make_cv(f"crm:{n}", "Ana Ruiz", skill, record_id=str(n), **ANA)
        for n, skill in enumerate(["Go", "SQL"])
    ]
    first, second = load_documents(store, *records)
    assert (first.reason, second.status) == ("", "added")
    assert (second.code, second.parameters) == ("possible_duplicate", {"id": "crm:0"})
    assert list_possible_duplicates(graph) == [("crm:0", "crm:1", "same name and e-mail address")]
    graph.corrections.dismiss_duplicates("0", "1")
    assert list_possible_duplicates(graph) == []


def test_cvs_without_a_name_are_listed_by_their_contacts(graph, store):
    contacts = {"a": ANA, "b": ANA, "c": {"phone": "020 7946 0123"}, "d": {"phone": "+44 20 7946 0123"}}
    load_documents(store, *(make_cv(id, "", f"Go {id}", **fields) for id, fields in contacts.items()))
    assert list_possible_duplicates(graph) == [
        ("a", "b", "same e-mail address"),
        ("c", "d", "same phone number"),
    ]


def test_a_merge_survives_a_reimport_and_is_undone_exactly(graph, store):
    people = make_cv("a", "Ana Ruiz", "COBOL", **ANA), make_cv("b", "Ana Hale", "Rust", **ANA)
    load_documents(store, *people, make_ad("job"))
    graph.decide(Stored("job"), "a", "saved", "Call her")
    before = take_snapshot(store)
    assert list_possible_duplicates(graph) == [("a", "b", "same e-mail address")]
    graph.corrections.merge_duplicates("b", "a")
    load_documents(store, *people)
    assert (read_skills(store), list_possible_duplicates(graph)) == (
        {"b": {"Rust", "COBOL"}, "job": {"Python"}},
        [],
    )
    assert [document["note"] for document in graph.export("b")["decisions"]] == ["Call her"]
    graph.corrections.part_duplicate("a")
    assert take_snapshot(store) == before
    with raises_code(InputError, "not_merged"):
        graph.corrections.part_duplicate("a")


def test_an_automatic_merge_can_be_undone_permanently(cli, store):
    people = make_cv("a", "Ana Ruiz", "COBOL", **ANA), make_cv("b", "Ana Ruiz", "Rust", **ANA)
    load_documents(store, *people)
    assert json.loads(cli("duplicates", "--joined", "--json").stdout)["other"] == "b"
    assert cli("duplicates", "undo", "b").returncode == 0
    load_documents(store, people[0], make_cv("b", "Ana Ruiz", "Rust and Go", **ANA))
    assert read_skills(store) == {"a": {"COBOL"}, "b": {"Rust", "Go"}}


def test_copies_leave_together_with_corrections_linear_in_their_number(graph, store):
    cvs = [
        make_cv(f"{skill}{number}", "Ana Ruiz", skill, **ANA)
        for skill in ("Go", "SQL")
        for number in range(5)
    ]
    load_documents(store, *cvs)
    graph.corrections.part_duplicate("SQL3")
    load_documents(store, make_cv("later", "Ana Ruiz", "SQL", **ANA))
    assert read_skills(store) == {"Go0": {"Go"}, "SQL0": {"SQL"}}
    assert store.read("MATCH (c:Correction) RETURN count(c) AS count") == [{"count": 9}]


def test_reposts_point_at_the_first_posted_and_follow_edits(store):
    def make_posting(id, day, text="We need Python.", **fields):
        return make_ad(id, f"{text}\nPosted on {day}", record_id=id, posted=day, company="Acme", **fields)

    load_documents(
        store,
        make_posting("b", "2026-02-01"),
        make_posting("c", "2026-03-01"),
        make_posting("x", "2026-03-01", location="Oslo"),
    )
    load_documents(store, make_posting("a", "2026-01-01"))
    assert read_reposts(store) == {("b", "a"), ("c", "a")}
    load_documents(store, make_posting("a", "2026-01-01", "We need Rust."))
    assert read_reposts(store) == {("c", "b")}


def test_a_reworded_ad_is_listed_and_can_be_linked_and_unlinked(graph, store):
    text = "We need Python. " + " ".join(f"duty{number}" for number in range(30))
    load_documents(store, make_ad("a", text), make_ad("b", f"{text} Urgent!"), make_ad("c", "We need SQL."))
    assert [pair[:2] for pair in list_possible_duplicates(graph)] == [("a", "b")]
    graph.corrections.merge_duplicates("a", "b")
    assert (read_reposts(store), list_possible_duplicates(graph)) == ({("b", "a")}, [])
    graph.corrections.part_duplicate("b")
    assert read_reposts(store) == set()


def test_an_ad_is_closed_by_its_date_and_reopens_only_if_that_moves(store):
    status = "MATCH (a:Ad) RETURN a.status AS status, a.closed_because AS because"
    load_documents(store, make_ad("a", expires="2001-01-01"))
    assert store.read(status) == [{"status": "closed", "because": "expired"}]
    load_documents(store, make_ad("a", expires="2999-01-01"))
    assert store.read(status) == [{"status": "open", "because": None}]
    store.write("MATCH (a:Ad) SET a.status = 'closed', a.closed_because = 'left'")
    load_documents(store, make_ad("a", "We need Go."))
    assert store.read(status) == [{"status": "closed", "because": "left"}]


@pytest.mark.parametrize("seed", range(3))
def test_every_order_of_arrival_gives_the_same_graph(empty_graph, seed):
    rng = random.Random(seed)
    documents = []
    for number in range(24):
        index = rng.randrange(18)
        id, name = f"d{index}", ["Ana Ruiz", "Li Wei", "Tom Hale"][index % 3]
        fields = {"email": rng.choice([f"{name[:2]}@home.example"] * 3 + ["sue@hire.example"])}
        fields |= {"record_id": id} if rng.random() < 0.2 else {}
        text = rng.choice(["Go", "SQL 2020-01", "Rust 2024-01"])
        # Each version differs from every other of its id, as one that is never changed back does.
        fields |= {"url": str(number)}
        documents.append(make_cv(id, name, text, **fields) if number % 4 else make_ad(id, text, **fields))

    store = empty_graph().context.store
    load_documents(store, *documents)
    in_order = take_snapshot(store)
    empty_graph()
    shuffled = rng.sample(documents, len(documents))
    with ThreadPoolExecutor(3) as workers:
        list(workers.map(lambda document: load_documents(store, document, confirm=True), shuffled))
    assert take_snapshot(store) == in_order
