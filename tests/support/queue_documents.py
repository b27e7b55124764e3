"""Small documents that share entities, and comparable snapshots of the graph."""

from collections import Counter

from celery import Celery

from talentgraph.records import Document, DocumentKind

SKILLS = ["Python", "SQL", "Excel", "Java", "Tableau", "payroll", "Docker"]
TITLES = ["Data Analyst", "Accountant", "Software Engineer", "Office Manager", "Registered Nurse"]


def make_document(index, extra_text="", kind=None, **options):
    kind = kind or (DocumentKind.CV if index % 3 == 0 else DocumentKind.AD)
    title = TITLES[index % len(TITLES)]
    skills = " and ".join(SKILLS[(index + step) % len(SKILLS)] for step in (0, 2))
    text = f"{title}\nExperience with {skills}, and fluent German. Reference {index}. {extra_text}"
    return Document(kind, f"t:{index}", text, title, **options)


def make_documents(count, extra_texts=None):
    """`extra_texts` maps a document's index to text to append to it."""
    return [make_document(index, (extra_texts or {}).get(index, "")) for index in range(count)]


def take_snapshot(graph):
    """Return the properties of every node and edge, except `written_at`."""
    rows = graph.context.store.read(
        "MATCH (n:Ad|Candidate|Entity|EntityType) "
        "RETURN labels(n) + coalesce(n.id, n.key, n.name) AS identity, "
        "n {.*, written_at: null} AS properties "
        "UNION ALL MATCH (a)-[r]->(b) "
        "RETURN [coalesce(a.id, a.key), type(r), coalesce(b.id, b.key, b.name)] AS identity, "
        "properties(r) AS properties"
    )
    properties = {
        (*sorted(row["identity"]), name): value for row in rows for name, value in row["properties"].items()
    }
    return properties | Counter((*sorted(row["identity"]), "copies") for row in rows)


def list_ids(graph, label="Ad|Candidate"):
    return {row["id"] for row in graph.context.store.read(f"MATCH (n:{label}) RETURN n.id AS id")}


def send_message(url, message, task="talentgraph.submit", protocol=2, queue="talentgraph.intake", **options):
    """Send a task as the documentation tells other programs to."""
    with Celery(broker=url, task_protocol=protocol) as app:
        app.send_task(task, kwargs=message, queue=queue, kwargsrepr="{}", **options)
