"""The exported perspective, with every search phrase run on Neo4j."""

import json
import re
from pathlib import Path

import pytest

from talentgraph.queries.catalogue import load_catalogue

ARGUMENTS = {
    "ad": "analyst",
    "candidate": "ben",
    "credential": "PMP",
    "entity": "sql",
    "organization": "Acme",
    "skill": "sql",
    "title": "data analyst",
    "type": "language",
    "years": 3,
}
# For each phrase: its query, the column that names the result nodes, and the other nodes that it returns.
PHRASES = {
    "shortlist for $ad": (
        "shortlist",
        "id",
        {"analyst", "Data Analyst", "SQL", "Python", "R", "Tableau", "French"},
    ),
    "gap between $candidate and $ad": ("skill_gap", "missing", {"ben", "analyst"}),
    "candidates like $candidate": ("candidates_like", "id", {"ben"}),
    "ads like $ad": ("ads_like", "id", {"analyst"}),
    "entities like $entity": ("entities_like", "name", {"SQL"}),
    "skills of $title": ("skills_of_title", "skill", set()),
    "skills that go with $skill": ("skills_together", "skill", set()),
    "jobs before and after $title": ("title_steps", "title", set()),
    "employers and schools that feed $title": ("sources_of_title", "organization", set()),
    "who worked at $organization": ("worked_at", "id", {"Acme", "Clerk", "Data Analyst"}),
    "colleagues of $candidate": ("former_colleagues", "id", {"ben", "Acme", "Clerk", "Data Analyst"}),
    "who has $years recent years of $skill": ("recent_experience", "id", {"SQL"}),
    "who holds $credential": ("credential_holders", "id", {"PMP"}),
    "most wanted $type": ("supply_and_demand", "name", set()),
    "ads that ask for a language": ("ads_with_language", "id", {"French", "German"}),
}


@pytest.fixture(scope="module")
def perspective(graph, tmp_path_factory):
    file = tmp_path_factory.mktemp("bloom") / "perspective.json"
    graph.export_bloom(file)
    return json.loads(file.read_text())


def run_phrase(graph, perspective, phrase):
    [template] = [item for item in perspective["templates"] if item["text"] == phrase]
    assert {item["name"] for item in template["params"]} == set(re.findall(r"\$\w+", phrase))
    arguments = {name: ARGUMENTS[name] for name in re.findall(r"\$(\w+)", phrase)}
    return arguments, graph.context.store.read(template["cypher"], **arguments)


def get_node_name(node):
    return node.get("id") or node.get("name") or node["title"]


@pytest.mark.parametrize("phrase", PHRASES)
def test_a_phrase_returns_the_nodes_of_its_query(graph, perspective, phrase):
    query, column, context_nodes = PHRASES[phrase]
    arguments, rows = run_phrase(graph, perspective, phrase)
    expected = {name for row in graph.query(query, **arguments) for name in row[column].split(" or ")}
    assert expected
    assert sorted(map(get_node_name, {row["node"] for row in rows})) == sorted(expected | context_nodes)


def test_a_phrase_draws_the_edges_among_its_nodes_but_no_notes(graph, perspective):
    _, rows = run_phrase(graph, perspective, "gap between $candidate and $ad")
    edges = {(edge.type, *map(get_node_name, edge.nodes)) for row in rows for edge in row["path"] or ()}
    assert edges == {("REQUIRES", "analyst", name) for name in ("Python", "R", "Tableau", "French")}


def test_every_phrase_is_tested_and_documented(perspective):
    templates = perspective["templates"]
    assert {item["text"] for item in templates} == set(PHRASES)
    assert len({item["id"] for item in templates}) == len(templates)
    assert set(load_catalogue()) - {query for query, _, _ in PHRASES.values()} == {"demand_over_time"}
    page = Path("docs/clients.md").read_text(encoding="utf-8")
    assert all(f"| `{phrase}` | `{query}` |" in page for phrase, (query, _, _) in PHRASES.items())


def test_suggestions_come_from_properties_that_exist(perspective, read_property_keys):
    for parameter in (item for template in perspective["templates"] for item in template["params"]):
        if parameter["dataType"] != "Integer":
            assert parameter["suggestionProp"] in read_property_keys(parameter["suggestionLabel"])


@pytest.fixture
def read_property_keys(graph):
    query = "MATCH (n:$($label)) UNWIND keys(n) AS key RETURN DISTINCT key"
    return lambda label: {row["key"] for row in graph.context.store.read(query, label=label)}


def test_every_stored_property_is_either_visible_or_hidden(perspective, read_property_keys):
    """Bloom shows a property that the perspective does not list."""
    private = {"text", "fields", "origin", "email", "phone", "embedding", "features"}
    assert private <= read_property_keys("Candidate")
    for category in perspective["categories"]:
        excluded = {item["name"]: item["exclude"] for item in category["properties"]}
        assert read_property_keys(*category["labels"]) <= set(excluded)
        assert all(excluded[name] for name in private & set(excluded))
        assert not any(excluded[name] for name in category["captionKeys"])


def test_internal_nodes_and_notes_are_hidden(perspective):
    assert perspective["hideUncategorisedData"]
    assert not {"Submission", "Token", "Source"} & {item["name"] for item in perspective["categories"]}
    assert perspective["hiddenRelationshipTypes"] == ["CONSIDERED_FOR"]
