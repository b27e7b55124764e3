"""Erasure deletes the entity corrections that quote only the erased person."""

import pytest

from talentgraph.pipeline import loading
from tests.support.documents import make_cv, make_word_tagger, read_skills, take_snapshot

EXTRACT = make_word_tagger("Python|Golang|Go|COBOL|Excel|Spreadsheets|Quillscript")


def load_cvs(store, *documents):
    list(loading.load_documents(documents, EXTRACT, store, False))


def rename_entity(corrections):
    corrections.rename("Quillscript", "Quill's own")


def merge_into_shared_entity(corrections):
    corrections.merge("Quillscript", "Python")


def merge_two_exclusive_entities_and_rename(corrections):
    corrections.rename("COBOL", "Quill's COBOL")
    corrections.merge("technical_skill:cobol", "Quillscript")
    corrections.rename("Quillscript", "Quill's own")


def split_from_shared_entity(corrections):
    corrections.split("Go", "Golang", into="Quill's Go")


def add_and_rename(corrections):
    corrections.add("a", "Quill method", label="technical_skill")
    corrections.rename("Quill method", "Quill's method")


def rename_and_remove(corrections):
    corrections.rename("Quillscript", "Quill's own")
    corrections.remove("a", "Quill's own")


@pytest.mark.parametrize(
    "correct",
    [
        rename_entity,
        merge_into_shared_entity,
        merge_two_exclusive_entities_and_rename,
        split_from_shared_entity,
        add_and_rename,
        rename_and_remove,
    ],
)
def test_corrections_of_exclusive_entities_are_erased(remote, store, correct):
    load_cvs(
        store,
        make_cv("a", "Ana Ruiz", "Quillscript, COBOL, Golang and Python"),
        make_cv("b", "Li Wei", "Go and Python"),
    )
    correct(remote.corrections)
    correction_count = len(remote.corrections.all())
    [receipt] = remote.forget("a")
    assert (receipt.corrections, remote.corrections.all()) == (correction_count, [])
    assert "Quill" not in str([node for node in take_snapshot(store) if node[0] != ["Erasure"]])
    assert read_skills(store) == {"b": {"Go", "Python"}}


def test_rename_from_a_replaced_cv_is_erased_by_the_name(remote, store):
    load_cvs(store, make_cv("a", "Ana Ruiz", "COBOL"))
    remote.corrections.rename("COBOL", "COBOL (Ana Ruiz)")
    load_cvs(store, make_cv("a", "Ana Ruiz", "Python"))
    remote.forget("a")
    assert remote.corrections.all() == []


def test_corrections_that_concern_others_are_kept_until_their_last_holder_is_erased(remote, store):
    load_cvs(store, make_cv("a", "Ana Ruiz", "Quillscript and Python"), make_cv("b", "Li Wei", "Quillscript"))
    load_cvs(store, make_cv("c", "Tom Hale", "COBOL and Python"))
    shared = remote.corrections.merge("Quillscript", "Python")
    unrelated = [remote.corrections.merge("COBOL", "Python"), remote.corrections.rename("Python", "Python 3")]
    load_cvs(store, make_cv("c", "Tom Hale", "Python"))
    remote.forget("a")
    assert [rule.code for rule in remote.corrections.all()] == [rule.code for rule in (shared, *unrelated)]
    remote.forget("b")
    assert [rule.code for rule in remote.corrections.all()] == [rule.code for rule in unrelated]
