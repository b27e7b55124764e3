"""Small graphs with known answers, written by the real writer from entities given by name."""

from talentgraph.facts import Facts
from talentgraph.nlp.grouping import entity_for
from talentgraph.pipeline.submissions.batch_writer import write_documents
from talentgraph.records import Document, DocumentKind, Extraction, Label, Mention, Need


def make_entity(wording):
    """Return a technical skill, unless the wording starts with another type, as in `title:Nurse`."""
    label, _, name = wording.rpartition(":")
    return entity_for(Label(label or Label.TECHNICAL_SKILL), name)


def make_extraction(kind, id, wordings, text=None, posted=None, **facts):
    """In `wordings`, `A|B` is one requirement with alternatives, and `A?` a preferred one."""
    mentions = [
        Mention(
            0,
            1,
            make_entity(option),
            need=Need.PREFERRED if wording.endswith("?") else Need.REQUIRED,
            choice=index if "|" in wording else None,
        )
        for index, wording in enumerate(wordings)
        for option in wording.removesuffix("?").split("|")
    ]
    fields = {"posted": posted} if posted else {}
    document = Document(kind, id, text or ", ".join(wordings) or id, title=id, fields=fields)
    return Extraction(document, tuple(mentions), Facts(**facts))


def make_ad_extraction(id, *wordings, **facts):
    return make_extraction(DocumentKind.AD, id, wordings, **facts)


def make_cv_extraction(id, *wordings, **facts):
    return make_extraction(DocumentKind.CV, id, wordings, **facts)


def write_extractions(store, *extractions):
    write_documents(store, extractions)


def link_entities(store, type, start, end):
    store.write(
        "MATCH (a:Entity {key: $start}), (b:Entity {key: $end}) CREATE (a)-[:$($type)]->(b)",
        type=type,
        start=make_entity(start).key,
        end=make_entity(end).key,
    )


def link_repost(store, copy, first):
    store.write(
        "MATCH (a:Ad {id: $copy}), (b:Ad {id: $first}) MERGE (a)-[:REPOST_OF]->(b)", copy=copy, first=first
    )
