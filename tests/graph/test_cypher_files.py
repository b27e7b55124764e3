from pathlib import Path

import talentgraph
from talentgraph.graph.store import CYPHER_VERSION_PREFIX

PACKAGE_DIRECTORY = Path(talentgraph.__file__).parent
TEMPLATES = {"graph_query_template.cypher"}


def test_no_cypher_file_uses_deprecated_syntax(store, caplog):
    caplog.set_level("ERROR", "neo4j")
    statements = [
        (str(file.relative_to(PACKAGE_DIRECTORY)), text)
        for file in PACKAGE_DIRECTORY.rglob("*.cypher")
        if file.name not in TEMPLATES
        for text in filter(str.strip, file.read_text(encoding="utf-8").split(";\n"))
    ]
    assert len(statements) > 100
    with store.open_session(notifications_min_severity="INFORMATION") as session:
        deprecated = {
            name: status.status_description
            for name, text in statements
            for status in session.run(f"EXPLAIN {CYPHER_VERSION_PREFIX}{text}").consume().gql_status_objects
            if status.raw_classification == "DEPRECATION"
            # `DocumentTable` needs the integers of `id`, which is several times as fast as `elementId`.
            and " id is deprecated" not in status.status_description
        }
    assert not deprecated, "\n".join(map(": ".join, deprecated.items()))
