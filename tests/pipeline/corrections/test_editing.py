import json

import pytest

from talentgraph.api.matching import Pasted
from talentgraph.errors import InputError, NotFoundError
from talentgraph.ingest.documents import make_document
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.pipeline import retagging
from talentgraph.pipeline.corrections import editing
from talentgraph.progress import ignore_progress
from talentgraph.records import DocumentKind
from tests.support.documents import (
    load_documents,
    make_ad,
    make_cv,
    make_word_tagger,
    read_skills,
    take_snapshot,
)
from tests.support.errors import raises_code


def read_edge_properties(store, name):
    return store.read("MATCH ()-[r]->(:Entity {name: $name}) RETURN properties(r) AS r", name=name)[0]["r"]


def test_corrections_survive_an_edit_a_newer_cv_and_a_retag(graph, store):
    load_documents(
        store, make_cv("a", "Curriculum Ruiz", "Python, SQL and Terraform", email="ana@ruiz.example")
    )
    graph.corrections.add("a", "terraform", label="technical_skill")
    graph.corrections.remove("a", "sql")
    graph.corrections.set_name("a", "Ana Ruiz")
    load_documents(store, make_cv("a", "Curriculum Ruiz", "Go, SQL and Terraform", email="ana@ruiz.example"))
    load_documents(
        store, make_cv("b", "Curriculum Ruiz", "Rust, SQL, Docker and Terraform", email="ana@ruiz.example")
    )
    extract = make_word_tagger("Rust|SQL|Docker", "newer")
    assert retagging.retag_documents(store, extract, "newer", False, ignore_progress) == 2
    assert read_skills(store) == {"a": {"Rust", "Docker", "Terraform"}}
    candidate, added = graph.export("a"), read_edge_properties(store, "Terraform")
    assert candidate["name"] == "Ana Ruiz"
    assert candidate["text"][added["starts"][0] : added["ends"][0]] == "Terraform"


def test_an_entity_that_the_text_lacks_has_no_offsets(graph, store):
    load_documents(store, make_ad("job"))
    graph.corrections.add("job", "German", label="language", preferred=True)
    assert read_edge_properties(store, "German") == {
        "starts": [],
        "ends": [],
        "count": 1,
        "need": "preferred",
    }


def test_entities_merge_split_and_rename_now_and_later_and_each_step_is_undone(graph, store, monkeypatch):
    monkeypatch.setattr(editing, "MAX_BATCH_DOCUMENTS", 1)
    load_documents(
        store,
        make_cv("a", "A", "COBOL and Rust"),
        make_cv("b", "B", "COBOL"),
        make_cv("c", "C", "Golang"),
        make_cv("d", "D", "Go"),
    )
    corrections = graph.corrections
    steps = [
        lambda: corrections.merge("cobol", "Rust"),
        lambda: corrections.split("Go", "golang"),
        lambda: corrections.rename("Rust", "Rs"),
    ]
    history = [(take_snapshot(store), step()) for step in steps]
    assert read_skills(store) == {"a": {"Rs"}, "b": {"Rs"}, "c": {"golang"}, "d": {"Go"}}
    for before, correction in reversed(history):
        corrections.undo(correction.code)
        assert take_snapshot(store) == before

    for step in steps:
        step()
    load_documents(store, make_cv("e", "E", "COBOL and Golang"))
    corrections.add("d", "COBOL")
    assert (read_skills(store)["e"], read_skills(store)["d"]) == ({"Rs", "golang"}, {"Rs", "Go"})


def test_an_early_merge_is_undone_after_a_later_one(graph, store):
    load_documents(store, make_cv("a", "A", "Python"), make_cv("b", "B", "Rust"), make_cv("c", "C", "Go"))
    first = graph.corrections.merge("Python", "Rust")
    graph.corrections.merge("Rust", "Go")
    graph.corrections.undo(first.code)
    assert read_skills(store) == {"a": {"Python"}, "b": {"Go"}, "c": {"Go"}}


def test_retag_resumes_and_never_overwrites_an_edit_made_meanwhile(store, monkeypatch):
    monkeypatch.setattr(retagging, "MAX_BATCH_DOCUMENTS", 1)
    load_documents(store, *(make_cv(id, id, "Python and Docker") for id in "abc"))
    newer, tagged_ids = make_word_tagger("Docker", "newer"), []

    def extract_with_interrupt(documents):
        tagged_ids.append(documents[0].id)
        if tagged_ids == ["a", "b"]:
            raise KeyboardInterrupt
        if tagged_ids[-1] == "c":
            load_documents(store, make_cv("c", "c", "Rust"))
        return newer(documents)

    with pytest.raises(KeyboardInterrupt):
        retagging.retag_documents(store, extract_with_interrupt, "newer", False, ignore_progress)
    assert retagging.retag_documents(store, extract_with_interrupt, "newer", False, ignore_progress) == 1
    assert tagged_ids == ["a", "b", "b", "c"]
    assert read_skills(store) == {"a": {"Docker"}, "b": {"Docker"}, "c": {"Rust"}}


@pytest.mark.posix
def test_corrected_documents_export_as_training_data_without_the_name(cli, graph, store, tmp_path):
    load_documents(store, make_cv("a", "Ana Ruiz", "Go, Python and SQL Server"), make_cv("b", "Li Wei"))
    graph.corrections.remove("a", "Go")
    assert json.loads(
        cli("corrections", "add", "a", "SQL Server", "--type", "technical_skill", "--json").stdout
    )
    assert cli("corrections", "export", tmp_path / "more.jsonl").returncode == 0
    [example] = read_corpus(tmp_path / "more.jsonl").examples
    assert [example.text[span.start : span.end] for span in example.spans] == ["Python", "SQL Server"]
    assert "Ruiz" not in example.text
    assert (tmp_path / "more.jsonl").stat().st_mode & 0o777 == 0o600
    assert "--force" in cli("corrections", "export", tmp_path / "more.jsonl").stderr


def test_an_invalid_correction_is_refused(graph, store):
    load_documents(store, make_cv("a", "A", "Python and SQL"), make_ad("a"), make_cv("b", "B", "Go"))
    corrections = graph.corrections
    for attempt, error_type, code in [
        (lambda: corrections.remove("a", "Python"), InputError, "ambiguous_kind"),
        (lambda: corrections.remove("a", "SQL", kind="ad"), NotFoundError, "unknown_corrected_entity"),
        (lambda: corrections.add("b", "Go", kind="cvs"), InputError, "unknown_document_kind"),
        (lambda: corrections.add("nobody", "Go"), NotFoundError, "unknown_document_id"),
        (lambda: corrections.add("b", "Juggling"), InputError, "entity_type_required"),
        (lambda: corrections.add("b", " ", label="title"), InputError, "empty_wording"),
        (lambda: corrections.merge("Go", "Golang"), InputError, "same_entity"),
        (lambda: corrections.split("Go", "Golang"), NotFoundError, "unused_wording"),
        (lambda: corrections.split("Python", "Python"), InputError, "split_name_unchanged"),
        (lambda: corrections.undo("0"), NotFoundError, "correction_not_found"),
    ]:
        with raises_code(error_type, code):
            attempt()
    assert corrections.all() == []


def test_renaming_an_entity_changes_no_score(graph):
    ad_text = "Data Engineer\nYou need Python, Kafka and Tableau."
    graph.ingest(make_document(DocumentKind.AD, "job", ad_text), "ad")
    texts = ["Data Engineer\nSkills: Python, Power BI", "Analyst\nSkills: Tableau, Kafka, Python"]
    graph.ingest([make_document(DocumentKind.CV, str(index), text) for index, text in enumerate(texts)], "cv")

    def list_scores():
        ads = ("job", Pasted(f"{ad_text} Apply today."))
        return [(match.id, match.score) for ad in ads for match in graph.match(ad, nice=["Power BI"])]

    before = list_scores()
    graph.corrections.rename("Python", "Wound care")
    graph.corrections.rename("Power BI", "Forklift driving")
    graph.corrections.retag(everything=True)
    assert list_scores() == before
    for subject in ("job", Pasted("You need Python.")):
        assert "Wound care" in [requirement.name for requirement in graph.requirements(subject)]


@pytest.mark.parametrize("corrected_name", ["Kasia Kowalska", ""])
def test_training_examples_cover_every_corrected_cv_and_mask_the_name_in_its_text(
    graph, store, corrected_name
):
    email = {"email": "kn@home.example"}
    load_documents(
        store,
        make_cv("a", "Katarzyna Nowak", "Go and SQL", **email),
        make_cv("b", "Katarzyna Nowak", **email),
    )
    graph.corrections.set_name("a", corrected_name)
    graph.corrections.remove("a", "Go")
    examples = list(graph.corrections.generate_training_examples())
    labelled = {
        row["id"]: [row["text"][span["start"] : span["end"]] for span in row["spans"]] for row in examples
    }
    assert labelled == {"a": ["SQL"], "b": ["Python"]}
    assert "Nowak" not in str(examples)
