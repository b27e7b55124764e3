import json
from datetime import date

import pytest

from talentgraph.career import Credential
from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions
from talentgraph.graph.embeddings.training import retrain_embeddings
from tests.support.careers import add_career
from tests.support.extractions import (
    link_entities,
    make_ad_extraction,
    make_cv_extraction,
    write_extractions,
)

ANALYST = "title:Data Analyst"
# These two go through the whole pipeline, so that their nodes have every kind of property.
IMOGEN = {
    "id": "imogen.thackeray",
    "name": "Imogen Thackeray",
    "email": "imogen@example.org",
    "phone": "+44 20 7946 0958",
    "location": "Ludlow",
    "text": "Imogen Thackeray\n\nExperience\nRegistered Nurse, 2019 - 2023\nI speak fluent German.",
}
WARD = {
    "id": "ward",
    "title": "Registered Nurse",
    "company": "Larch Clinic",
    "location": "Leeds",
    "url": "https://example.org/ward",
    "posted": "2024-03-01",
    "text": "A full-time post for a registered nurse. You must speak German.",
}


@pytest.fixture(scope="module")
def graph(empty_graph, tmp_path_factory):
    graph = empty_graph()
    store = graph.context.store
    write_extractions(
        store,
        make_ad_extraction("analyst", ANALYST, "SQL", "Python|R", "Tableau?", "language:French?", years=2.5),
        make_ad_extraction("engineer", "Python", "SQL", "Airflow", years=3),
        add_career(
            make_cv_extraction("ana", "Python", "Statistics"),
            ("Clerk", "Acme", "2010", "2012"),
            ("Data Analyst", None, "2012", str(date.today().year), "SQL"),
            credentials=[Credential("PMP")],
        ),
        add_career(
            make_cv_extraction("ben", "SQL", "Power BI", "writing joins", "field_of_study:Statistics"),
            ("Data Analyst", "Acme", "2011", "2013"),
        ),
    )
    for kind, record in {"cv": IMOGEN, "ad": WARD}.items():
        file = tmp_path_factory.mktemp(kind) / "records.jsonl"
        file.write_text(json.dumps(record))
        graph.ingest(file, kind, source="hr")
    link_entities(store, "KIND_OF", "writing joins", "SQL")
    link_entities(store, "RELATED_TO", "writing joins", "SQL")
    link_entities(store, "RELATED_TO", "Power BI", "Tableau")
    store.write(
        "MATCH (c:Candidate), (a:Ad {id: 'analyst'}) CREATE (c)-[:CONSIDERED_FOR {note: 'aloof'}]->(a)"
    )
    retrain_embeddings(store, Node2VecOptions())
    return graph
