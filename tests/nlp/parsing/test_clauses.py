import pytest

from talentgraph.nlp.parsing.clauses import REQUIREMENT_PREFIX, parse_requirement
from talentgraph.records import deserialize_clauses, serialize_clauses
from tests.nlp.parsing.markup import parse_marked_ad


def list_clause_texts(marked):
    extraction, _ = parse_marked_ad(marked)
    return [extraction.document.text[clause.start : clause.end] for clause in extraction.clauses]


@pytest.mark.parametrize(
    "item",
    ["3+ years of acute care nursing", "Benefits administration", "Drafting plans, drawings and estimates"],
)
def test_each_item_of_a_typed_list_is_one_clause(item):
    assert list_clause_texts(f"Requirements\n- {item}") == [item]


def test_prose_gives_clauses_with_their_needs_and_years():
    extraction, _ = parse_marked_ad(
        "Acme is a leading provider of [payroll] software. "
        "You bring 4+ years of [Java] development. Experience with [Kafka] is a plus."
    )
    text = extraction.document.text
    assert [
        (text[clause.start : clause.end], clause.need, clause.years) for clause in extraction.clauses
    ] == [
        ("4+ years of Java development", "required", 4),
        ("Experience with Kafka", "preferred", None),
    ]


def test_a_one_line_ad_has_one_clause_per_item():
    assert list_clause_texts("[t:Data engineer]: [Python], [Airflow]") == ["Python", "Airflow"]


@pytest.mark.parametrize(
    ("text", "kind", "years"),
    [
        ("5+ years of Python", "experience", 5),
        ("Bachelor's degree in accounting", "education", None),
        ("Active RN license", "credential", None),
        ("Fluent German", "language", None),
        ("SQL", "skill", None),
    ],
)
def test_a_requirement_has_a_kind_and_years(text, kind, years):
    clause = parse_requirement(text)
    assert (REQUIREMENT_PREFIX + text)[clause.start : clause.end] == text
    assert (clause.kind, clause.years) == (kind, years)


def test_clauses_round_trip_through_a_node_property():
    clauses = parse_marked_ad("Requirements\n- 2 years of [SQL]\nNice to have\n- [Go]")[0].clauses
    assert [clause.need for clause in clauses] == ["required", "preferred"]
    assert deserialize_clauses(serialize_clauses(clauses)) == clauses
