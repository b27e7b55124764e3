"""CVs and ads as read from files, tagged by a word list so that every expected result is known."""

import re
from itertools import count

from talentgraph.facts import Facts, Job
from talentgraph.nlp.grouping import entity_for
from talentgraph.pipeline import loading
from talentgraph.records import Document, DocumentKind, Extraction, Label, Mention

SKILLS = "Python|Rust|Go|Golang|SQL|Excel|Spreadsheets|COBOL"
_clock = count(1_700_000_000)


def make_cv(id, name, skills="Python", *, read_at=None, **fields):
    text = f"{name}\nWorks with {skills}."
    return Document(
        DocumentKind.CV,
        id,
        text,
        name=name,
        fields=fields,
        origin=f"{id}.txt",
        read_at=read_at or next(_clock),
    )


def make_ad(id, text="We need Python.", title="Developer", **fields):
    return Document(DocumentKind.AD, id, text, title, fields=fields, origin=f"{id}.txt", read_at=next(_clock))


def make_word_tagger(skills=SKILLS, name="words"):
    def extract_document(document):
        mentions = tuple(
            Mention(*match.span(), entity_for(Label.TECHNICAL_SKILL, match[0]))
            for match in re.finditer(rf"\b(?:{skills})\b", document.text)
        )
        facts = Facts(jobs=tuple(Job("", start, start) for start in re.findall(r"\d{4}-\d\d", document.text)))
        return Extraction(document, mentions, facts, tagger=name)

    return lambda documents: list(map(extract_document, documents))


def load_documents(store, *documents, confirm=False):
    return list(loading.load_documents(documents, make_word_tagger(), store, confirm))


def load_and_list_statuses(store, *documents):
    return [result.status for result in load_documents(store, *documents)]


def read_skills(store):
    """Return each ad's and candidate's id, with the names of its entities."""
    rows = store.read("MATCH (d:Ad|Candidate) RETURN d.id AS id, [(d)-->(e:Entity) | e.name] AS names")
    return {row["id"]: set(row["names"]) for row in rows}


def take_snapshot(store, *, ignore=("written_at",)):
    """Return every node and edge with its properties, in a deterministic order."""
    rows = store.read(
        "MATCH (n) WHERE NOT n:TalentGraph RETURN labels(n) AS labels, properties(n) AS properties, "
        "[(n)-[r]->(m) | [type(r), coalesce(m.key, m.id, m.name), properties(r)]] AS edges"
    )

    def sort_properties(properties):
        return sorted((name, repr(value)) for name, value in properties.items() if name not in ignore)

    return sorted(
        (
            sorted(row["labels"]),
            sort_properties(row["properties"]),
            sorted((*edge[:2], sort_properties(edge[2])) for edge in row["edges"]),
        )
        for row in rows
    )
