"""The command line says how to supply what a catalogue query lacks."""

from tests.support.extractions import make_ad_extraction, write_extractions


def test_a_similarity_query_needs_embeddings(store, cli):
    write_extractions(store, make_ad_extraction("ward", "Triage"))
    assert "Run `talentgraph embed` first" in cli("query", "ads_like", "-p", "ad=ward").stderr


def test_a_missing_argument_names_the_option(cli):
    assert "--param ad=VALUE" in cli("query", "ads_like").stderr
