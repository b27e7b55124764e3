"""Candidates and an ad whose names, places and phone numbers have several spellings."""

import csv

from talentgraph.records import Document, DocumentKind

CV_ROWS = [
    ("id", "name", "title", "employer", "city", "email", "phone", "text"),
    ("p1", "José Núñez", "Chef", "McDonald’s", "Málaga", "jn77@correo.example", "+34 612 34 56 78", "Cooks."),
    ("p2", "Søren Weiß", "Welder", "L'Oréal", "Łódź", "", "(212) 555-0147", "I use K8s and Acme™ daily."),
    ("p3", "Renee O'Brien", "Clerk", "Globex", "Zurich", "", "", "Filing.\n020 7946 0958 / 07700 900123"),
    ("p4", "Dana Malaga", "Developer", "", "", "", "", "I use Python. I have no Java experience."),
    ("p5", "Eli Stone", "Developer", "", "", "", "415.555.0147", "I build services in Python and Java."),
]  # fmt: skip
AD = Document(
    DocumentKind.AD,
    "job",
    "Baker\nWe have a rooftop café. No Java needed.",
    "Baker",
    fields={"company": "Müller’s", "location": "København"},
)


def load_records(graph, directory):
    path = directory / "people.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(CV_ROWS)
    graph.ingest(path, kind="cv")
    graph.ingest([AD], kind="ad")
    return graph


def get_record_ids(items):
    return [item.id.rpartition(":")[2] for item in items]


def search_ids(graph, query):
    return " ".join(sorted(get_record_ids(graph.search(query).hits)))
