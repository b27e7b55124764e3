"""Matching on the sample, through the real tagger and graph."""

import json

import pytest

from talentgraph.api.demo import SAMPLE_DIRECTORY, ingest_and_embed_sample
from talentgraph.api.matching import Pasted, Stored
from talentgraph.errors import InputError, NotFoundError
from talentgraph.ingest.documents import make_document
from talentgraph.queries.matching import search
from talentgraph.records import DocumentKind

AD = "sample:data-engineer"
BEST_CANDIDATES = {
    "data-engineer": "priya-raman",
    "frontend-developer": "julia-swift",
    "staff-accountant": "grace-whitfield",
    "hr-advisor": "fiona-macleod",
    "customer-support-german": "katrin-vogel",
    "registered-nurse": "angela-brooks",
    "electrician": "gary-holroyd",
    "welder-fabricator": "kelly-marsden",
    "warehouse-supervisor": "jerome-watkins",
}
CAREER = """Data Engineer

Experience
Data Engineer, Northwind Freight, Jan 2018 - Dec 2023
- Built data pipelines in Python and SQL, and scheduled them with Airflow.

Education
Master's degree in Computer Science
"""


@pytest.fixture(scope="module")
def sample(empty_graph):
    graph = empty_graph()
    ingest_and_embed_sample(graph)
    return graph


def make_sample_document(kind, id):
    rows = map(json.loads, (SAMPLE_DIRECTORY / f"{kind}s.jsonl").read_text(encoding="utf-8").splitlines())
    row = next(row for row in rows if row["id"] == id)
    return make_document(
        DocumentKind(kind), "unstored", row["text"], title=row["title"], name=row.get("name", "")
    )


def get_ids(matches):
    return [match.id.removeprefix("sample:") for match in matches]


def get_requirement_names(assessments):
    return [assessment.requirement for assessment in assessments]


def assess_requirement(graph, ad, cv, requirement):
    match = graph.why(Pasted(ad), Pasted(cv))
    [result] = [
        (status, assessment.via)
        for status in ("met", "related", "missing")
        for assessment in getattr(match, status)
        if assessment.requirement == requirement
    ]
    return result


@pytest.mark.parametrize(("ad", "candidate"), BEST_CANDIDATES.items())
def test_the_obvious_best_match_ranks_first_in_both_directions(sample, ad, candidate):
    [match] = sample.match(ad, limit=1)
    jobs = {job.id: job.score for job in sample.jobs(candidate, limit=2)}
    assert match.id == f"sample:{candidate}"
    assert jobs[f"sample:{ad}"] == match.score


def test_score_components_add_up_and_evidence_is_quoted_from_the_cv(sample):
    matches = sample.match(AD, limit=50)
    assert len(matches) == 50
    assert [match.score for match in matches] == sorted((match.score for match in matches), reverse=True)
    for match in matches:
        assessments = (*match.met, *match.related, *match.missing)
        assert sum(part.points for part in match.parts) == pytest.approx(match.score)
        assert sum(part.possible for part in match.parts) == 100
        assert sum(assessment.points for assessment in assessments) == pytest.approx(
            match.parts[0].points, abs=0.02
        )
        text = " ".join(make_sample_document("cv", match.id.removeprefix("sample:")).text.split())
        assert all(assessment.evidence.strip("…") in text for assessment in (*match.met, *match.related))
        assert all(assessment.points == 0 for assessment in match.missing)


def test_a_text_scores_as_if_stored_and_is_not_stored(sample):
    count = "MATCH (n) RETURN count(n) AS nodes"
    before = sample.cypher(count)
    stored, unstored = sample.match(AD), sample.match(make_sample_document("ad", "data-engineer"))
    assert get_ids(unstored) == get_ids(stored)
    assert [match.score for match in unstored] == pytest.approx([match.score for match in stored], abs=0.02)
    assert sample.why(AD, make_sample_document("cv", "priya-raman")).score == pytest.approx(
        stored[0].score, abs=0.02
    )
    assert sample.cypher(count) == before


def test_why_agrees_with_the_shortlist_for_anyone(sample):
    last = sample.match(AD, limit=50)[-1]
    assert sample.why(AD, last.id) == last
    assert last.fit == "poor"


def test_a_poor_best_match_is_shown_as_poor(sample):
    [best] = sample.match(
        "Airline Pilot\nYou need an ATPL, instrument flying and a Boeing 737 type rating.", 1
    )
    assert best.fit == "poor"


@pytest.mark.parametrize(
    ("ad", "cv", "requirement", "expected"),
    [
        (
            "You need experience with Python or R.",
            "I build models in R and SQL.",
            "Python or R",
            ("met", "R"),
        ),
        (
            "You need experience with PostgreSQL.",
            "I have experience with MySQL.",
            "PostgreSQL",
            ("related", None),
        ),
        ("You need experience with Java.", "I have experience with JavaScript.", "Java", ("missing", None)),
        (
            "You need experience with Java.",
            "I use Python. I have no experience with Java.",
            "Java",
            ("missing", None),
        ),
        ("A Bachelor's degree is required.", CAREER, "Bachelor's degree", ("met", None)),
        ("A Master's degree is required.", "I hold a BSc in Physics.", "Master's degree", ("related", None)),
        ("You must speak fluent German.", "Languages: French (fluent)", "German", ("missing", None)),
        ("You must speak fluent German.", "Languages: German (basic)", "German", ("related", "German")),
        ("You must speak fluent German.", "Languages: German (native)", "German", ("met", "German")),
    ],
)
def test_met_related_and_missing(sample, ad, cv, requirement, expected):
    assert assess_requirement(sample, ad, cv, requirement) == expected


def test_keyword_stuffing_scores_below_a_real_career(sample):
    rows = sample.cypher("MATCH (e:TechnicalSkill) RETURN e.name AS name ORDER BY name LIMIT 200")
    required_names = [
        option.name for requirement in sample.requirements(AD) for option in requirement.options
    ]
    stuffed = "Skills\n" + ", ".join([*required_names, *(row["name"] for row in rows)])
    assert sample.why(AD, Pasted(stuffed)).score < sample.why(AD, Pasted(CAREER)).score


@pytest.mark.parametrize(
    "person",
    [
        "Ruby Spark\nruby.spark@example.org | +44 7700 900123\nGender: Female\nAge: 58\n"
        "Nationality: German\n",
        "MR JAMAL AL-FARSI\nDate of birth: 3 May 2001\nNationality: French\nhttps://example.org/python\n",
        "Wei Zhang\n",
    ],
)
def test_personal_details_do_not_affect_the_score(sample, person):
    ad = Pasted("Data Engineer\nYou need Python, Ruby and Spark, and must speak German or French.")
    baseline, variant = (sample.why(ad, Pasted(header + CAREER)) for header in ("John Miller\n", person))
    assert (variant.score, variant.parts, get_requirement_names(variant.met)) == (
        baseline.score,
        baseline.parts,
        get_requirement_names(baseline.met),
    )


def test_marks_reweight_and_a_must_rules_out(sample):
    assert "Python" not in [requirement.name for requirement in sample.requirements(AD, ignore=["python"])]
    assert {requirement.name: requirement.need for requirement in sample.requirements(AD, nice=["python"])}[
        "Python"
    ] == "preferred"
    matches = sample.match(AD, limit=50, must="k8s")
    assert 0 < len(matches) < 10
    assert all("Kubernetes" in get_requirement_names(match.met) for match in matches)
    assert sample.why(AD, "paolo-conti", must=["k8s"]).ruled_out == (
        "The CV does not show Kubernetes, which is a must.",
    )


@pytest.mark.parametrize(
    ("filters", "condition"),
    [
        ({"years": 12}, "c.years >= 12"),
        ({"level": "MSc"}, "c.level >= 7"),
        (
            {"languages": ["german"]},
            "EXISTS { (c)-[r:HAS]->(:Language {name: 'German'}) "
            "WHERE coalesce(r.proficiency, '') <> 'basic' }",
        ),
        ({"place": "LEEDS"}, "c.place CONTAINS 'Leeds'"),
    ],
)
def test_filters_choose_who_is_listed_and_change_no_score(sample, filters, condition):
    passing = {row["id"] for row in sample.cypher(f"MATCH (c:Candidate) WHERE {condition} RETURN c.id AS id")}
    assert 0 < len(passing) < 50
    assert sample.match(AD, 50, **filters) == [match for match in sample.match(AD, 50) if match.id in passing]


def test_musts_and_filters_are_exact_beyond_the_first_batch(sample, monkeypatch):
    requests = [{"must": "TIG"}, {"must": "Excel"}, {"years": 18}, {"relevant_years": 1}]
    expected = [sample.match(AD, 3, **options) for options in requests]
    monkeypatch.setattr(search, "BATCH_SIZE", 2)
    monkeypatch.setattr(search, "POOL_SIZE", 4)
    assert [sample.match(AD, 3, **options) for options in requests] == expected
    assert all(expected)


def test_stopping_early_finds_the_best_of_everyone(sample, monkeypatch):
    best = {ad: get_ids(sample.match(ad, 50))[:2] for ad in BEST_CANDIDATES}
    monkeypatch.setattr(search, "POOL_SIZE", 6)
    assert {ad: get_ids(sample.match(ad, 2)) for ad in BEST_CANDIDATES} == best


def test_weights_change_the_points_and_not_the_fit(sample):
    default = sample.why(AD, "priya-raman")
    only_titles = dict.fromkeys(("requirements", "experience", "seniority", "background", "essentials"), 0)
    weighted = sample.why(AD, "priya-raman", weights=only_titles)
    assert {part.name: part.possible for part in weighted.parts} == only_titles | {"titles": 100}
    assert weighted.score != default.score
    assert weighted.fit == default.fit


def test_an_example_moves_similar_candidates_up(sample):
    default, moved = (get_ids(sample.match(AD, 50, like=like)) for like in ([], ["kelly-marsden"]))
    assert moved.index("dmitri-volkov") < default.index("dmitri-volkov")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"ignore": ["welding"]}, "ignored_entity_not_in_ad"),
        ({"must": ["qwzx"]}, "marked_entity_not_found"),
        ({"must": ["python"], "nice": ["Python"]}, "conflicting_marks"),
        ({"weights": {"charm": 1}}, "unknown_score_part"),
        ({"weights": {"titles": -1}}, "invalid_weights"),
        ({"level": "wizard"}, "unknown_education_level"),
    ],
)
def test_invalid_preferences_raise_coded_errors(sample, options, code):
    with pytest.raises(InputError) as raised:
        sample.match(AD, **options)
    assert raised.value.code == code


def test_a_limit_of_zero_is_rejected(sample):
    with pytest.raises(InputError, match="between 1 and"):
        sample.match(AD, limit=0)


def test_a_stored_id_is_never_read_as_a_file(sample):
    with pytest.raises(NotFoundError):
        sample.match(Stored(str(SAMPLE_DIRECTORY / "ads.jsonl")))


def test_a_must_accepts_alternatives_and_overrides_those_of_the_ad(sample):
    ad = Pasted("You need experience with Python or R. You need experience with SQL.")
    assert [(requirement.name, requirement.must) for requirement in sample.requirements(ad, must="R")] == [
        ("R", True),
        ("SQL", False),
    ]
    either = get_ids(sample.match(ad, 50, must="TIG or Kubernetes"))
    assert set(either) == {
        *get_ids(sample.match(ad, 50, must="TIG")),
        *get_ids(sample.match(ad, 50, must="k8s")),
    }


def test_a_third_party_title_is_not_met(sample):
    cv = "Legal Assistant\n\nExperience\nLegal Assistant, Hale LLP, 2015 - 2020\n- Reported to the Attorney."
    assert assess_requirement(sample, "We are hiring an Attorney.", cv, "Attorney")[0] != "met"


@pytest.mark.parametrize("musts", [["Python", "MSc"], ["Excel"]])
def test_musts_list_exactly_those_whom_why_does_not_rule_out(sample, musts):
    all_ids = [row["id"] for row in sample.cypher("MATCH (c:Candidate) RETURN c.id AS id")]
    passing = {id for id in all_ids if not sample.why(AD, id, must=musts).ruled_out}
    assert 0 < len(passing) < len(all_ids)
    assert {match.id for match in sample.match(AD, 60, must=musts)} == passing


def test_an_ad_that_asks_only_for_a_language_lists_its_speakers_first(sample):
    speakers = sample.cypher("MATCH (c)-[:HAS]->(:Language {name: 'German'}) RETURN c.id AS id")
    listed = sample.match("You must speak German.", len(speakers))
    assert {match.id for match in listed} == {row["id"] for row in speakers} != set()


def test_filters_are_never_silently_dropped(sample):
    with pytest.raises(InputError, match="stored candidates"):
        sample.why(AD, Pasted(CAREER), years=30)
