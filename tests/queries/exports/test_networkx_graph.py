"""NetworkX and GraphML exports, and the handling of output files by every export."""

import json
import stat
from functools import partial

import networkx
import pytest

from talentgraph.errors import InputError
from tests.support.extractions import make_entity

SQL, JOINS = make_entity("SQL").key, make_entity("writing joins").key
TARGETS = "Entity|Position|Education|Organization"


def test_the_network_has_the_public_nodes_and_edges(graph):
    network = graph.to_networkx()
    [counts] = graph.cypher(
        f"RETURN COUNT {{ (:Ad|Candidate|{TARGETS}) }} AS nodes,"
        f" COUNT {{ MATCH (a:Ad|Candidate|{TARGETS})-->(b:{TARGETS}) RETURN DISTINCT a, b }} AS edges"
    )
    assert counts == {"nodes": len(network), "edges": network.number_of_edges()}
    assert network.nodes[SQL] == {"type": "technical_skill", "label": "SQL", "key": SQL, "name": "SQL"}
    assert network.nodes["candidate:hr:imogen.thackeray"]["label"] == "Imogen Thackeray"
    assert set(network.predecessors(SQL)) == {
        "ad:analyst",
        "ad:engineer",
        "candidate:ana",
        "candidate:ben",
        JOINS,
    }
    assert network.edges["ad:analyst", make_entity("Tableau").key] == {
        "type": "REQUIRES",
        "need": "preferred",
        "count": 1,
    }
    assert network.edges[JOINS, SQL]["type"] == "KIND_OF"
    [position] = [node for node in network["candidate:ben"] if node.startswith("position:")]
    assert {network.nodes[node]["label"] for node in network[position]} == {"Data Analyst", "Acme"}


def test_embeddings_are_opt_in(graph):
    [stored] = graph.cypher("MATCH (e:Entity {key: $key}) RETURN e.embedding AS vector", {"key": SQL})
    assert graph.to_networkx(vectors=True).nodes[SQL]["embedding"] == stored["vector"]
    assert not networkx.get_node_attributes(graph.to_networkx(), "embedding")


@pytest.mark.posix
def test_graphml_is_anonymized_by_default(graph, cli, tmp_path):
    written = json.loads(cli("export", "--json", "graphml", cwd=tmp_path).stdout)
    file = tmp_path / written["file"]
    network, identified = networkx.read_graphml(file), graph.to_networkx()
    assert (written["nodes"], written["edges"]) == (len(network), network.number_of_edges())
    people = [node for node, type in network.nodes(data="type") if type == "candidate"]
    assert people == ["candidate:1", "candidate:2", "candidate:3"]
    assert {frozenset(network[node]) for node in people} == {
        frozenset(identified[node]) for node in identified if node.startswith("candidate:")
    }
    assert not [
        word for word in ("imogen", "thackeray", "ludlow", "acme") if word in file.read_text().lower()
    ]
    positions = [values for node, values in network.nodes.items() if node.startswith("position:")]
    assert {name for values in positions for name in values} - {"seniority"} == {
        "type",
        "label",
        "months",
        "is_current",
    }
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_identified_graphml_is_the_network_and_still_has_no_contacts_text_or_notes(graph, cli, tmp_path):
    file = tmp_path / "named.graphml"
    assert cli("export", "graphml", file, "--identify").returncode == 0
    read, network = networkx.read_graphml(file), graph.to_networkx()
    assert (dict(read.nodes), dict(read.edges)) == (dict(network.nodes), dict(network.edges))
    text = file.read_text()
    assert "Imogen Thackeray" in text
    assert not [word for word in ("@example", "7946", "I speak", "aloof", "records.jsonl") if word in text]
    assert text.count('attr.name="years"') == 1


@pytest.mark.parametrize(
    ("format", "target", "existing_name"),
    [("graphml", "x", "x"), ("bloom", "x", "x"), ("browser", "", "style.grass")],
)
def test_a_file_is_replaced_only_on_request(graph, tmp_path, format, target, existing_name):
    export, file = getattr(graph, f"export_{format}"), tmp_path / existing_name
    file.write_text("mine")
    with pytest.raises(InputError) as raised:
        export(tmp_path / target)
    assert raised.value.code == "file_exists"
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "mine")
    export(tmp_path / target, replace=True)
    assert "candidate" in file.read_text().lower()


def test_an_invalid_output_path_is_rejected(graph, tmp_path):
    (tmp_path / "file").touch()
    for export, path, code in (
        (partial(graph.export_graphml, replace=True), tmp_path, "file_expected"),
        (graph.export_bloom, tmp_path / "absent" / "x.json", "directory_not_found"),
        (graph.export_browser, tmp_path / "file", "directory_expected"),
    ):
        with pytest.raises(InputError) as raised:
            export(path)
        assert raised.value.code == code


def test_bloom_needs_no_database_and_takes_force(cli, tmp_path):
    (tmp_path / "x.json").touch()
    result = cli(
        "export", "bloom", tmp_path / "x.json", "--force", env={"TALENTGRAPH_HOME": str(tmp_path / "home")}
    )
    assert result.returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["x.json"]


@pytest.mark.parametrize("words", [("ana", "--json"), ("--json", "ana"), ("candidate", "ana", "--json")])
def test_any_other_export_argument_is_a_candidate_id(graph, cli, words):
    assert json.loads(cli("export", *words).stdout)["id"] == "ana"
