"""Above their size limits, catalogue queries scale a sample and label the result."""

import pytest

from tests.support.extractions import make_cv_extraction, write_extractions

CANDIDATE_COUNT = 3000

# A third of the candidates have SQL. Each was a clerk at Acme, and has been an analyst since.
CREATE_CANDIDATES = """
MATCH (analyst:Entity {key: 'title:data analyst'}), (clerk:Entity {key: 'title:clerk'}),
      (python:Entity {key: 'technical_skill:python'}), (sql:Entity {key: 'technical_skill:sql'})
CREATE (acme:Organization {key: 'acme', name: 'Acme'})
WITH *, 12 * date().year + date().month - 1 AS now
UNWIND range(1, $count) AS number
CREATE (c:Candidate {id: 'c' + number})-[:HAS]->(analyst),
       (c)-[:HAS {months: 100 + number, last_used: 'present'}]->(python),
       (acme)<-[:AT]-(first:Position {start: '2000-01', first_month: 24000, seniority: 'mid'}),
       (c)-[:HELD]->(first)-[:HAS_TITLE]->(clerk),
       (c)-[:HELD]->(:Position {start: '2005-01', first_month: 24060, last_month: now, seniority: 'mid',
                                entity_keys: [python.key]})-[:HAS_TITLE]->(analyst)
WITH c, sql WHERE number <= $count / 3
CREATE (c)-[:HAS]->(sql)
"""


@pytest.fixture(scope="module")
def graph(empty_graph):
    graph = empty_graph()
    store = graph.context.store
    write_extractions(store, make_cv_extraction("seed", "title:Data Analyst", "title:Clerk", "Python", "SQL"))
    store.write("MATCH (c:Candidate) DETACH DELETE c")
    store.write(CREATE_CANDIDATES, count=CANDIDATE_COUNT)
    return graph


@pytest.mark.parametrize(
    ("name", "parameters", "column", "expected"),
    [
        ("skills_of_title", {"title": "data analyst"}, "candidates", [3000, 1000]),
        ("skills_together", {"skill": "python"}, "together", [1000]),
        ("skills_together", {"skill": "sql"}, "overlap", [0.333]),
        ("title_steps", {"title": "data analyst"}, "candidates", [3000]),
        ("sources_of_title", {"title": "data analyst"}, "candidates", [3000]),
    ],
)
def test_estimates_are_labelled_and_close(graph, name, parameters, column, expected):
    rows = graph.query(name, **parameters)
    assert [row[column] for row in rows] == pytest.approx(expected, rel=0.25)
    assert all(row["is_estimate"] for row in rows)


def test_recent_experience_checks_the_longest_use_first(graph):
    rows = graph.query("recent_experience", skill="python", limit=2)
    assert [(row["id"], row["is_estimate"]) for row in rows] == [("c3000", True), ("c2999", True)]
