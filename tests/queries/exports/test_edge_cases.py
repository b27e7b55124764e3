"""Exports of an empty graph and of unusual text, and a Neo4j that is not the local one."""

import networkx
import pytest

from talentgraph import TalentGraph
from talentgraph.errors import InputError


def test_an_empty_graph_writes_no_graphml(empty_graph, tmp_path):
    graph = empty_graph()
    assert len(graph.to_networkx()) == 0
    with pytest.raises(InputError, match="The graph is empty"):
        graph.export_graphml(tmp_path / "empty.graphml")
    assert list(tmp_path.iterdir()) == []


def test_markup_and_control_characters_are_escaped(empty_graph, tmp_path):
    graph = empty_graph()
    store = graph.context.store
    store.write("CREATE (:Ad {id: $id, title: $title})", id='<a "\x01">', title="R&D <b>護士</b>\x1b[2J")
    graph.export_graphml(tmp_path / "odd.graphml")
    node = networkx.read_graphml(tmp_path / "odd.graphml").nodes['ad:<a "\\u0001">']
    assert node["title"] == "R&D <b>護士</b>\\u001b[2J"


def test_browser_does_not_open_on_a_database_other_than_the_one_in_use(running_graph, tmp_path):
    other = TalentGraph.open(running_graph.db.start().uri, home=tmp_path)
    with pytest.raises(InputError, match="names another Neo4j"):
        other.db.browser()
