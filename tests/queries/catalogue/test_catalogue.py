"""Every catalogue query against manually computed results."""

import json
from pathlib import Path

import pytest

from talentgraph.career import Credential
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions
from talentgraph.graph.embeddings.training import retrain_embeddings
from talentgraph.queries.catalogue import load_catalogue
from tests.support.careers import add_career
from tests.support.extractions import (
    link_entities,
    link_repost,
    make_ad_extraction,
    make_cv_extraction,
    make_entity,
    write_extractions,
)

ANALYST, CLERK, ENGINEER = "title:Data Analyst", "title:Clerk", "title:Data Engineer"
ANALYST_AD = (ANALYST, "SQL", "Python|R", "Tableau?", "education_level:BSc", "language:German?")
WARD = ("title:Registered Nurse", "Wound care", "Triage", "Phlebotomy")

# For each query, parameters as Browser would pass them, and the values of each row.
EXPECTED_ROWS = {
    "skills_of_title": (
        {"title": "data analyst", "limit": 2},
        [("SQL", "technical_skill", 1, 2), ("Python", "technical_skill", 1, 1)],
    ),
    "skills_together": ({"skill": "sql", "limit": 1}, [("Python", 3, 0.75, 0.75)]),
    "demand_over_time": (
        {"entity": "SQL"},
        [("2024-01", 1, 1, 1.0), ("2024-02", 1, 2, 0.5), ("undated", 0, 1, 0.0)],
    ),
    "title_steps": (
        {"title": "Data Analyst"},
        [("before", "Clerk", 2), ("after", "Data Engineer", 1)],
    ),
    "sources_of_title": ({"title": "data analyst"}, [("Acme", "employer", 2)]),
    "worked_at": ({"organization": "Globex"}, [("ben", "", [], "2013-01", "2013-12", False)]),
    "former_colleagues": ({"candidate": "ana"}, [("ben", "", "Acme", ["Clerk"], 12)]),
    "recent_experience": (
        {"skill": "data analyst", "years": 2, "gap": 99},
        [("ben", "", "ben", 2.0, "2012-12")],
    ),
    "credential_holders": ({"credential": "pmp"}, [("ana", "", "ana", ["PMP"], "2024-05-01")]),
    "supply_and_demand": (
        {"limit": 2},
        [("Python", 2, 1, 0.5, "technical_skill:python"), ("SQL", 2, 2, 1.0, "technical_skill:sql")],
    ),
    "ads_with_language": (
        {},
        [
            ("analyst-again", "analyst-again", "open", [], ["German"]),
            ("ward", "ward", "open", ["Spanish"], []),
        ],
    ),
    "skill_gap": (
        {"candidate": "ben", "ad": "analyst"},
        [
            ("Python or R", "technical_skill", "required", []),
            ("Bachelor's degree", "education_level", "required", []),
            ("Tableau", "technical_skill", "preferred", ["Power BI"]),
            ("German", "language", "preferred", []),
        ],
    ),
    # With five candidates, a requirement weighs ln(1 + 5 / (1 + holders)), and a preferred one half.
    "shortlist": (
        {"ad": "analyst"},
        [
            (
                "ana",
                "",
                0.714,
                ["Bachelor's degree", "Data Analyst", "Python or R", "SQL"],
                ["German", "Tableau"],
            ),
            (
                "ben",
                "",
                0.313,
                ["Data Analyst", "SQL"],
                ["Bachelor's degree", "German", "Python or R", "Tableau"],
            ),
        ],
    ),
}
EXPECTED_NEAREST = {
    "entities_like": ({"entity": "wound care", "limit": 2}, "name", {"Triage", "Phlebotomy"}),
    "ads_like": ({"ad": "engineer", "limit": 1}, "id", {"analyst-again"}),
    "candidates_like": ({"candidate": "nia", "limit": 1}, "id", {"noor"}),
}


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    store = graph.context.store
    clerk, analyst = ("Clerk", "Acme", "2010-01", "2010-12"), ("Data Analyst", None, "2011-01", "2011-12")
    write_extractions(
        store,
        make_ad_extraction("analyst", *ANALYST_AD, posted="2024-01-10"),
        make_ad_extraction("analyst-again", *ANALYST_AD, posted="2024-02-10"),
        make_ad_extraction("engineer", ENGINEER, "Python", "tuning slow queries", posted="2024-02-01"),
        make_ad_extraction("ward", *WARD, "language:Spanish", posted="2024-02-20"),
        make_ad_extraction("old-ward", *WARD),
        add_career(
            make_cv_extraction("ana", "SQL", "Python", "education_level:MSc"),
            clerk,
            analyst,
            ("Data Engineer", None, "2012", "2013"),
            credentials=[Credential("PMP")],
        ),
        add_career(
            make_cv_extraction("ben", "SQL", "writing joins", "Power BI"),
            clerk,
            analyst,
            ("Data Analyst", None, "2012-01", "2012-12"),
            (None, "Globex", "2013-01", "2013-12"),
        ),
        make_cv_extraction("nia", *WARD, "dressing odd cuts"),
        make_cv_extraction("noor", *WARD),
        make_cv_extraction("blank"),
    )
    link_repost(store, "analyst-again", "analyst")
    store.write("MATCH (a:Ad) WHERE a.id IN ['analyst', 'old-ward'] SET a.status = 'closed'")
    link_entities(store, "KIND_OF", "tuning slow queries", "SQL")
    link_entities(store, "KIND_OF", "writing joins", "SQL")
    link_entities(store, "RELATED_TO", "Power BI", "Tableau")
    retrain_embeddings(store, Node2VecOptions())
    return graph


def run_query_and_raw_cypher(graph, name, parameters):
    """Return the rows, and assert that the query file alone gives the same for unresolved names."""
    query = load_catalogue()[name]
    rows = graph.query(name, **parameters)
    assert graph.cypher(query.text, query.parse_arguments(parameters)) == rows
    return rows


@pytest.mark.parametrize("name", EXPECTED_ROWS)
def test_query_returns_expected_rows(graph, name):
    parameters, expected = EXPECTED_ROWS[name]
    rows = run_query_and_raw_cypher(graph, name, parameters)
    assert not any(row.pop("is_estimate", False) for row in rows)
    assert [tuple(row.values()) for row in rows] == expected


@pytest.mark.parametrize("name", EXPECTED_NEAREST)
def test_similarity_query_returns_nearest_nodes(graph, name):
    parameters, column, expected = EXPECTED_NEAREST[name]
    assert {row[column] for row in run_query_and_raw_cypher(graph, name, parameters)} == expected


def test_every_query_is_tested_and_documented():
    assert {*EXPECTED_ROWS, *EXPECTED_NEAREST} == set(load_catalogue())
    page = Path("docs/queries.md").read_text(encoding="utf-8").splitlines()
    for query in load_catalogue().values():
        [row] = [line for line in page if line.startswith(f"| `{query.name}`")]
        assert all(f"`{parameter.name}" in row for parameter in query.parameters)


def test_a_higher_level_or_either_alternative_leaves_no_gap(graph):
    assert [row["missing"] for row in graph.query("skill_gap", candidate="ana", ad="analyst")] == [
        "Tableau",
        "German",
    ]


def test_rare_entities_and_reposts_are_not_listed(graph):
    names = {
        row["name"]
        for row in graph.query("entities_like", entity="dressing odd cuts", same_type="no", limit=99)
    }
    assert {"Triage", "Registered Nurse"} <= names
    assert not names & {"Dressing odd cuts", "Writing joins", "Power BI", "Tableau"}
    assert {row["id"] for row in graph.query("ads_like", ad="analyst")} == {"engineer", "ward", "old-ward"}


def test_entity_arguments_accept_aliases_and_keys(graph):
    expected = graph.query("skills_together", skill="Power BI")
    assert expected
    assert graph.query("skills-together", skill=" microsoft POWERBI ") == expected
    assert graph.query("skills_together", skill=make_entity("Power BI").key) == expected


@pytest.mark.parametrize(
    ("name", "parameters", "error", "code", "message"),
    [
        ("nothing", {}, NotFoundError, "query_not_found", "choose one of ads_like"),
        ("ads_like", {}, InputError, "query_argument_missing", "an ad's id"),
        ("ads_like", {"ad": "ward", "top": 3}, InputError, "query_parameter_unknown", "it takes ad, limit"),
        ("ads_like", {"ad": "ward", "limit": "-1"}, InputError, "query_argument_invalid", "number from 1"),
        ("candidates_like", {"candidate": "blank"}, InputError, "node_not_embedded", "no entity was found"),
        ("entities_like", {"entity": "pyhton"}, NotFoundError, "entity_name_not_found", 'mean "Python"'),
        ("skills_of_title", {"title": "SQL"}, NotFoundError, "entity_name_not_found", 'the title "SQL"'),
        ("supply_and_demand", {"type": "hobby"}, InputError, "query_argument_invalid", "one of title"),
    ],
)
def test_invalid_arguments_raise_coded_errors(graph, name, parameters, error, code, message):
    with pytest.raises(error, match=message) as raised:
        graph.query(name, **parameters)
    assert raised.value.code == code


def test_an_unknown_document_id_is_named(graph):
    with pytest.raises(NotFoundError, match="absent"):
        graph.query("ads_like", ad="absent")


def test_the_query_command_lists_and_runs_queries(graph, cli):
    assert "-p title=..." in cli("query").stdout
    result = cli("query", "title_steps", "--param", "title=data analysts", "-p", "limit=1", "--json")
    assert json.loads(result.stdout) == {
        "step": "before",
        "title": "Clerk",
        "candidates": 2,
        "is_estimate": False,
    }
