"""Personal data does not affect the edges that the real tagger extracts."""

import pytest

from talentgraph import TalentGraph
from talentgraph.records import Document, DocumentKind

BODY = "\n\nExperience\nData Engineer, Acme, 2019 - 2023\n- Built pipelines in Python.\n\nSkills\nSQL, Spark"


@pytest.fixture(scope="module")
def extract_edges():
    graph = TalentGraph.open()

    def extract(header):
        [extraction] = graph.extract(Document(DocumentKind.CV, "cv", header + BODY), DocumentKind.CV)
        return [(edge.entity.key, len(edge.starts), edge.last_used) for edge in extraction.edges]

    return extract


@pytest.mark.parametrize(
    "header",
    [
        "Ruby Spark\nData Engineer",
        "Emma Flask\nData Engineer",
        "Dana Spark\nData Engineer\ndana@example.org | +44 20 7946 0958",
        "John Chef\nData Engineer\nMale, 52, British",
        "PRIYA JAVA\nData Engineer\nNationality: Indian | Age: 29 | Gender: Female",
        "Jean-Luc d'Angular\nData Engineer\nFrench, 38, single",
        "Curriculum Vitae\nJulia Rust\nData Engineer",
        "Data Engineer\nTom Swift",
        "प्रिया शर्मा\nData Engineer",
        "Suharto\nData Engineer",
    ],
)
def test_personal_data_changes_no_edge(extract_edges, header):
    expected = extract_edges("Sarah Jones\nData Engineer")
    assert "technical_skill:python" in [key for key, _, _ in expected]
    assert extract_edges(header) == expected
