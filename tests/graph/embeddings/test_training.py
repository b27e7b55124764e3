"""Training on a stored graph, and the vectors of documents that are written afterwards."""

import json
import random
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from operator import itemgetter

import numpy as np
import pytest

from talentgraph.graph.embeddings import refresh, storage
from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions
from talentgraph.graph.embeddings.training import EmbeddingReport, retrain_embeddings
from tests.support.extractions import (
    link_entities,
    make_ad_extraction,
    make_cv_extraction,
    make_entity,
    write_extractions,
)

SKILLS_BY_OCCUPATION = {
    "office": ["Excel", "Outlook", "PowerPoint", "Payroll", "Filing", "Bookkeeping"],
    "ward": ["Triage", "Wound care", "Phlebotomy", "CPR", "Oncology", "Charting"],
    "code": ["Python", "Docker", "Kubernetes", "SQL", "Git", "Linux"],
}


def make_extractions():
    rng = random.Random(0)
    return [
        make(
            f"{occupation}-{kind}{index}",
            *rng.sample(skills, 4),
            "soft_skill:Teamwork",
            f"rare{occupation}{kind}{index}x",
        )
        for occupation, skills in SKILLS_BY_OCCUPATION.items()
        for kind, make in (("ad", make_ad_extraction), ("cv", make_cv_extraction))
        for index in range(6)
    ]


def read_vectors(store, labels="Ad|Candidate|Entity"):
    rows = store.read(f"MATCH (n:{labels}) RETURN coalesce(n.id, n.key) AS name, n.embedding AS vector")
    return {row["name"]: row["vector"] for row in rows}


def find_nearest_occupation(store, name):
    all_vectors = read_vectors(store)
    return max(
        SKILLS_BY_OCCUPATION,
        key=lambda occupation: np.dot(all_vectors[name], all_vectors[f"{occupation}-ad0"]),
    )


def make_progress_hook(step, action):
    """Return a `Progress` that calls `action` when `step` first advances."""
    pending_actions = [action]

    @contextmanager
    def progress(description, total=None):
        yield lambda steps: description == step and pending_actions and pending_actions.pop()()

    return progress


@pytest.fixture
def trained_store(store):
    write_extractions(store, *make_extractions())
    assert retrain_embeddings(store, Node2VecOptions()) == EmbeddingReport(
        ads=18, candidates=18, entities=55, common_entities=19
    )
    return store


def test_every_node_gets_a_unit_vector_that_plain_cypher_can_search(trained_store):
    assert np.allclose(np.linalg.norm(list(read_vectors(trained_store).values()), axis=1), 1)
    rows = trained_store.read(
        """MATCH (a:Ad {id: 'ward-ad0'})
           CALL db.index.vector.queryNodes('candidate_embedding', 6, a.embedding) YIELD node
           RETURN node.id AS id"""
    )
    assert {row["id"] for row in rows} == {f"ward-cv{index}" for index in range(6)}
    assert find_nearest_occupation(trained_store, make_entity("rarecodecv3x").key) == "code"


def test_vectors_depend_on_the_seed_and_not_on_insertion_order(trained_store, empty_graph):
    initial_vectors = read_vectors(trained_store)
    retrain_embeddings(trained_store, Node2VecOptions(seed=1))
    assert all(vector != initial_vectors[name] for name, vector in read_vectors(trained_store).items())
    empty_graph()
    write_extractions(trained_store, *reversed(make_extractions()))
    retrain_embeddings(trained_store, Node2VecOptions())
    assert read_vectors(trained_store) == initial_vectors


def test_new_nodes_are_embedded_on_write_and_other_vectors_are_unchanged(trained_store):
    before = read_vectors(trained_store)
    write_extractions(
        trained_store,
        make_cv_extraction("known", "Triage", "CPR", "splinting toes"),
        make_cv_extraction("by-words", "docker troubleshooting"),
    )
    write_extractions(
        trained_store,
        make_cv_extraction("unknown", "glassblowing"),
        make_cv_extraction("also-unknown", "glassblowing", "thatching"),
    )
    after = read_vectors(trained_store)
    assert {name: after[name] for name in before} == before
    assert (
        find_nearest_occupation(trained_store, "known")
        == find_nearest_occupation(trained_store, make_entity("splinting toes").key)
        == "ward"
    )
    assert find_nearest_occupation(trained_store, "by-words") == "code"
    assert np.dot(after["unknown"], after["also-unknown"]) > 0.5


def test_equal_entities_give_equal_vectors_before_and_after_training(store):
    wordings = ["Excel", "Excel", "Triage", "python scraping", "matching vendor statements", "thatching"]
    write_extractions(store, *make_extractions(), make_cv_extraction("early", *wordings))
    link_entities(store, "KIND_OF", "matching vendor statements", "Bookkeeping")
    assert not any(read_vectors(store).values())
    retrain_embeddings(store, Node2VecOptions())
    write_extractions(store, make_cv_extraction("late", *reversed(wordings)))
    vectors = read_vectors(store)
    assert vectors["early"] == vectors["late"]
    assert find_nearest_occupation(store, make_entity("matching vendor statements").key) == "office"


def test_a_read_waits_for_a_swap_and_a_write_does_not(trained_store, monkeypatch):
    monkeypatch.setattr(storage, "MAX_TRANSACTION_VECTORS", 2)
    reads = []

    def read_and_write():
        read = partial(read_vectors, trained_store, "Ad|Candidate|Common")
        reads.append(pool.submit(storage.read_with_consistent_embeddings, trained_store, read))
        write_extractions(trained_store, make_cv_extraction("meanwhile", "Git", "CPR"))
        assert not wait(reads, timeout=0.5).done

    with ThreadPoolExecutor(1) as pool:
        progress = make_progress_hook("Replacing vectors", read_and_write)
        retrain_embeddings(trained_store, Node2VecOptions(seed=1), progress)
    assert reads[0].result() == read_vectors(trained_store, "Ad|Candidate|Common")
    write_extractions(trained_store, make_cv_extraction("afterwards", "Git", "CPR"))
    assert reads[0].result()["meanwhile"] == read_vectors(trained_store)["afterwards"]


@pytest.mark.parametrize(("step", "visible_seed"), [("Writing vectors", 0), ("Replacing vectors", 1)])
def test_a_read_after_an_interruption_sees_one_whole_training(trained_store, monkeypatch, step, visible_seed):
    read = partial(read_vectors, trained_store, "Ad|Candidate|Common")
    retrain_embeddings(trained_store, Node2VecOptions(seed=1))
    vectors_by_seed = {1: read()}
    retrain_embeddings(trained_store, Node2VecOptions())
    vectors_by_seed[0] = read()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(storage, "MAX_TRANSACTION_VECTORS", 2)
        retrain_embeddings(trained_store, Node2VecOptions(seed=1), make_progress_hook(step, lambda: 1 / 0))
    assert storage.read_with_consistent_embeddings(trained_store, read) == vectors_by_seed[visible_seed]
    retrain_embeddings(trained_store, Node2VecOptions())
    assert read() == vectors_by_seed[0]
    assert not trained_store.read(
        "MATCH (n) WHERE any(key IN keys(n) WHERE key STARTS WITH 'staged') RETURN n"
    )


def test_a_read_that_overlaps_a_training_is_repeated(trained_store):
    reads = []

    def read_and_retrain_once():
        reads.append(read_vectors(trained_store))
        if len(reads) == 1:
            retrain_embeddings(trained_store, Node2VecOptions(seed=1))
        return reads[-1]

    assert (
        storage.read_with_consistent_embeddings(trained_store, read_and_retrain_once)
        == read_vectors(trained_store)
        != reads[0]
    )


def test_a_document_written_during_training_gets_a_new_vector(trained_store):
    progress = make_progress_hook(
        "Training Node2Vec",
        lambda: write_extractions(trained_store, make_cv_extraction("meanwhile", "Git", "juggling")),
    )
    retrain_embeddings(trained_store, Node2VecOptions(seed=1), progress)
    write_extractions(trained_store, make_cv_extraction("afterwards", "Git", "juggling"))
    assert read_vectors(trained_store)["meanwhile"] == read_vectors(trained_store)["afterwards"]
    assert storage.compute_changed_document_share(trained_store) == pytest.approx(2 / 38)


def test_concurrent_trainings_leave_the_vectors_of_one(trained_store):
    results = [read_vectors(trained_store)]
    retrain_embeddings(trained_store, Node2VecOptions(seed=1))
    results.append(read_vectors(trained_store))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda seed: retrain_embeddings(trained_store, Node2VecOptions(seed=seed)), (0, 1)))
    assert read_vectors(trained_store) in results


def test_a_small_change_is_embedded_without_a_training(graph, trained_store, monkeypatch):
    monkeypatch.setattr(refresh, "MIN_REFRESHED_DOCUMENTS", 0)
    before = read_vectors(trained_store)
    write_extractions(
        trained_store,
        make_cv_extraction("ana", "Triage", "CPR", "suturing"),
        make_cv_extraction("ben", "Oncology", "Charting", "suturing"),
    )
    similarity = np.dot(*itemgetter("ana", "ben")(read_vectors(trained_store)))
    assert graph.embed() == EmbeddingReport(ads=18, candidates=20, entities=56, common_entities=20)
    after = read_vectors(trained_store)
    assert {name: after[name] for name in before} == before
    assert np.dot(after["ana"], after["ben"]) > similarity
    assert find_nearest_occupation(trained_store, make_entity("suturing").key) == "ward"
    assert storage.compute_changed_document_share(trained_store) == 0

    write_extractions(trained_store, make_cv_extraction("ben", "Oncology"))
    assert graph.embed().common_entities == 19
    assert read_vectors(trained_store)["ward-ad0"] == before["ward-ad0"]
    graph.embed(retrain=True)
    assert read_vectors(trained_store)["ward-ad0"] != before["ward-ad0"]


def test_cached_common_vectors_are_replaced_by_a_refresh(graph, trained_store, monkeypatch):
    monkeypatch.setattr(refresh, "MIN_REFRESHED_DOCUMENTS", 0)
    wordings = ["CPR", "suturing hands"]
    write_extractions(trained_store, make_cv_extraction("early", *wordings))  # "suturing" is not common yet.
    write_extractions(trained_store, *(make_cv_extraction(id, "Git", "suturing") for id in ("ana", "ben")))
    stale_vector = read_vectors(trained_store)["early"]
    graph.embed()
    write_extractions(trained_store, make_cv_extraction("cached", *wordings))
    storage._get_vector_cache.cache_clear()
    write_extractions(trained_store, make_cv_extraction("uncached", *wordings))
    vectors = read_vectors(trained_store)
    assert vectors["early"] == vectors["cached"] == vectors["uncached"] != stale_vector


def test_other_options_or_accumulated_changes_call_for_a_training(graph, trained_store, monkeypatch):
    monkeypatch.setattr(refresh, "MIN_REFRESHED_DOCUMENTS", 0)
    assert not refresh.can_refresh_embeddings(trained_store, Node2VecOptions(seed=1))
    for batch, can_refresh in enumerate((True, False)):
        write_extractions(
            trained_store, *(make_cv_extraction(f"cv{batch}{index}", "Git") for index in range(5))
        )
        assert refresh.can_refresh_embeddings(trained_store, Node2VecOptions()) == can_refresh
        graph.embed()
    assert refresh.can_refresh_embeddings(trained_store, Node2VecOptions())


def test_stale_share_counts_changed_and_deleted_documents(store):
    assert storage.compute_changed_document_share(store) == 0
    write_extractions(store, *(make_cv_extraction(f"cv{index}", "SQL") for index in range(4)))
    assert storage.compute_changed_document_share(store) == 1
    retrain_embeddings(store, Node2VecOptions())
    assert storage.compute_changed_document_share(store) == 0
    write_extractions(store, make_cv_extraction("cv0", "Git"))
    store.write("MATCH (c:Candidate {id: 'cv1'}) DETACH DELETE c")
    assert storage.compute_changed_document_share(store) == 0.5


def test_an_entity_that_is_no_longer_shared_leaves_the_index(store):
    write_extractions(store, make_cv_extraction("ana", "SQL", "Git"), make_cv_extraction("ben", "SQL", "Git"))
    retrain_embeddings(store, Node2VecOptions())
    write_extractions(store, make_cv_extraction("ben", "SQL"))
    retrain_embeddings(store, Node2VecOptions())
    assert store.read("MATCH (e:Common) RETURN e.name AS name") == [{"name": "SQL"}]


@pytest.mark.parametrize(
    "skills", [[], [["SQL"]], [["SQL"], ["SQL"]], [["SQL", "Git"], ["SQL", "Git"], ["CPR"]]]
)
def test_empty_and_tiny_graphs(store, skills):
    write_extractions(
        store, *(make_cv_extraction(f"cv{index}", *cv_skills) for index, cv_skills in enumerate(skills))
    )
    assert retrain_embeddings(store, Node2VecOptions()).candidates == len(skills)
    assert all(np.linalg.norm(vector) == pytest.approx(1) for vector in read_vectors(store).values())
    assert storage.is_embedded(store) == bool(skills)


def test_embed_command_trains_and_refuses_an_invalid_option(store, cli):
    write_extractions(store, *make_extractions())
    assert json.loads(cli("embed", "--p", 0.5, "--seed", 3, "--json").stdout)["candidates"] == 18
    assert all(read_vectors(store).values())
    result = cli("embed", "--q", 0)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
