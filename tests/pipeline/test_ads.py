import pytest

from talentgraph.api.matching import Stored
from talentgraph.errors import InputError
from talentgraph.graph.sources import close_unlisted_ads
from talentgraph.ingest.documents import make_document
from talentgraph.records import DocumentKind
from tests.support.documents import take_snapshot
from tests.support.errors import raises_code
from tests.support.hiring import load_ads, load_cvs, read_board


@pytest.fixture(autouse=True)
def documents(graph):
    load_ads(graph)
    load_cvs(graph)


def list_open_ids(graph):
    return [item.ad.id for item in graph.ads.list_open().items]


def list_matched_ids(graph, **preferences):
    return sorted(match.id for match in graph.match("data", **preferences))


def test_an_edit_keeps_the_board_and_outlasts_the_same_import(graph):
    graph.applications.move("data", "ana", "offer")
    version = graph.ads.get_content("data").version
    graph.ads.edit("data", title="Rust Developer", text="You need Rust.", fields={"pay": "£50,000"})
    assert [result.status for result in load_ads(graph)] == ["unchanged", "unchanged"]
    assert graph.corrections.retag(everything=True) == 5
    ad = graph.browsing.get_document(DocumentKind.AD, "data")
    assert (ad.text, ad.facts["pay"]) == ("Rust Developer\nYou need Rust.", "£50,000")
    assert graph.match("data")[0].id == "cy"
    assert read_board(graph) == {"offer": ["ana"]}
    with raises_code(InputError, "ad_changed"):
        graph.ads.edit("data", text="You need Go.", version=version)


def test_a_closed_ad_stays_closed_until_it_is_reopened(graph):
    graph.ads.close("data")
    graph.ingest(make_document(DocumentKind.AD, "data", "You need SQL.", title="Data Engineer"), "ad")
    assert list_open_ids(graph) == ["nurse"]
    assert "data" not in [match.id for match in graph.jobs("ana")]
    graph.ads.reopen("data")
    assert graph.jobs("ana")[0].id == "data"


def test_no_sync_closes_a_reopened_ad_or_restores_a_removed_one(graph, store):
    source = graph.sources.add("https://careers.example.org/jobs.xml", "ad", name="acme")
    ads = [
        make_document(DocumentKind.AD, f"acme:{id}", f"You need {id}.", fields={"board": "acme", **fields})
        for id, fields in {"SQL": {}, "Rust": {"expires": "2020-01-01"}}.items()
    ]
    graph.ingest(ads, "ad")
    with raises_code(InputError, "ad_still_listed"):
        graph.ads.remove("acme:SQL")
    for _ in range(2):
        graph.ingest(ads[1], "ad")
        close_unlisted_ads(store, source, "acme", ["acme:Rust"])
        graph.sources.close_expired()
        open_ids = list_open_ids(graph)
        for ad in ads:
            graph.ads.reopen(ad.id)
    assert {ad.id for ad in ads} <= set(open_ids)


def test_removing_an_ad_leaves_nothing_of_it(graph, store):
    before = take_snapshot(store)
    id = graph.ads.add("You need Kubernetes and SQL.", title="Platform Engineer")
    graph.corrections.add(id, "Python")
    graph.applications.move(id, ["ana", "bo"], "interview")
    graph.ads.save_preferences(id, must=["SQL"])
    [first, *_] = graph.ads.list_open().items
    assert (first.ad.id, first.stages["interview"], first.stages["new"]) == (id, 2, 0)
    graph.ads.remove(id)
    assert take_snapshot(store) == before


def test_saved_preferences_apply_until_a_request_replaces_them(remote, tmp_path):
    remote.ads.save_preferences("data", must=["Python"], applicants=True)
    remote.backup(tmp_path / "graph.backup")
    remote.ads.save_preferences("data")
    assert remote.ads.get_preferences("data") == {}
    remote.restore(tmp_path / "graph.backup", replace=True)
    assert list_matched_ids(remote) == ["ana", "cy"]
    assert [match.id for match in remote.shortlist(Stored("data"), years=1).matches] == ["ana"]
    assert (
        list_matched_ids(remote, ignore=["Python"])
        == list_matched_ids(remote, saved=False)
        == ["ana", "bo", "cy"]
    )
    with pytest.raises(InputError):
        remote.ads.save_preferences("data", must=["Pyhton"])


def test_a_saved_mark_whose_entity_is_gone_is_dropped(remote):
    remote.ads.save_preferences("data", must=["SQL"], nice=["Rust", "Excel"])
    remote.forget("cy")
    assert remote.ads.get_preferences("data") == {"must": ["SQL"], "nice": ["Excel"]}
    assert list_matched_ids(remote) == ["ana", "bo"]


def test_the_commands(graph, run_json):
    [added] = run_json("ads", "add", "-", "--title", "Analyst", input="You need SQL and Excel.")
    run_json("match", added["id"], "--must", "excel", "--save")
    assert [match.id for match in graph.match(added["id"])] == ["bo"]
    run_json("ads", "close", "data")
    run_json("ads", "remove", "nurse", input="")
    assert list_open_ids(graph) == [added["id"]]
