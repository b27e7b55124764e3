"""Adds a note to a document that is not in English, the only language that the tagger reads."""

from dataclasses import replace

from talentgraph.records import Document
from talentgraph.text.language import ENGLISH, detect_language

NOT_ENGLISH_NOTE = (
    "All or much of it is not in English, so its tags are unreliable; load a translation if you can."
)


def add_non_english_note(document: Document) -> Document:
    if NOT_ENGLISH_NOTE in document.notes or detect_language(document.text) in (None, ENGLISH):
        return document
    return replace(document, notes=(*document.notes, NOT_ENGLISH_NOTE))
