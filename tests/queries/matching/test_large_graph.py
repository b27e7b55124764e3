"""Queries among more CVs than one batch of the index or of a ranking holds."""

import random
from dataclasses import replace

import pytest

from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.encoders.profile import compute_profile_vector
from tests.support.extractions import make_ad_extraction, make_cv_extraction, write_extractions

CV_COUNT = 520
RARE_SKILLS = ["Rust", "Scala", "Haskell", "Erlang", "Perl", "Kotlin", "Fortran", "COBOL"]
REQUIRED_SKILLS = ["Python", "SQL", "Airflow"]
OTHER_SKILLS = ["Java", "Excel", "Docker", "Kubernetes", "Tableau", "Linux", "Git", "Welding", "Payroll"]


def add_profile(extraction):
    return replace(extraction, profile=compute_profile_vector(extraction.edges, PhraseEncoder.load()))


def generate_cv(index):
    generator = random.Random(index)
    skills = [generator.choice(REQUIRED_SKILLS), generator.choice(RARE_SKILLS)]
    return make_cv_extraction(f"cv{index}", *skills, *generator.sample(OTHER_SKILLS, 3))


@pytest.fixture(scope="module")
def large_graph(empty_graph):
    graph = empty_graph()
    extractions = [
        make_ad_extraction("job", *REQUIRED_SKILLS),
        make_ad_extraction("rare", *RARE_SKILLS),
        make_cv_extraction("best", *REQUIRED_SKILLS),
        *map(generate_cv, range(CV_COUNT)),
    ]
    write_extractions(graph.context.store, *map(add_profile, extractions))
    return graph


@pytest.mark.parametrize("options", [{}, {"must": ["python"]}], ids=["no must", "required skill"])
def test_the_best_candidate_is_found(large_graph, options):
    matches = large_graph.match("job", limit=2, **options)
    assert len(matches) == 2
    assert matches[0].id == "best"


@pytest.mark.parametrize("options", [{}, {"must": "COBOL"}], ids=["no must", "rare must"])
def test_a_short_list_is_the_start_of_the_whole_ranking(large_graph, options):
    expected = [match.score for match in large_graph.match("job", limit=1000, **options)[:10]]
    assert [match.score for match in large_graph.match("job", **options)] == expected


@pytest.mark.parametrize("ad_id", ["job", "rare"])
def test_a_filter_that_rejects_every_cv_lists_nobody(large_graph, ad_id):
    assert large_graph.match(ad_id, place="Atlantis") == []
