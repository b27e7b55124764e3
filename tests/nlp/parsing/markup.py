"""Texts with their mentions marked in place, so that these tests need no tagger.

`[Python]` is a technical skill; `[t:Nurse]`, `[l:German]`, `[e:BSc]`, `[f:Physics]` and `[s:tact]` are
the other types. After a bar comes what the test expects of the mention: `[Go|preferred]`.
"""

import calendar
import re
from pathlib import Path

from talentgraph.nlp.parsing import parse_document
from talentgraph.records import Document, DocumentKind, Entity, Label, Mention

LABELS = {
    None: Label.TECHNICAL_SKILL,
    "t": Label.TITLE,
    "l": Label.LANGUAGE,
    "e": Label.EDUCATION_LEVEL,
    "f": Label.FIELD_OF_STUDY,
    "s": Label.SOFT_SKILL,
}
LEVELS = {"GED": 3, "BSc": 6, "MSc": 7, "PhD": 8}
MARK = re.compile(r"\[(?:([tlefs]):)?([^\]|]+)(?:\|([^\]]+))?\]")
JUNE_2025 = calendar.timegm((2025, 6, 15, 0, 0, 0))


def read_marked_sentences(name):
    """Return the marked sentences in the file `name` of this directory."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def parse_marked(kind, marked, **document_fields):
    """Return the extraction of `marked`, and the expected value of each mention."""
    text, mentions, expected, copied_until = "", [], [], 0
    for mark in MARK.finditer(marked):
        text += marked[copied_until : mark.start()]
        entity = Entity(f"{LABELS[mark[1]]}:{mark[2].lower()}", mark[2], LEVELS.get(mark[2]))
        mentions.append(Mention(len(text), len(text) + len(mark[2]), entity))
        expected.append(mark[3])
        text, copied_until = text + mark[2], mark.end()
    document = Document(kind, "test", text + marked[copied_until:], read_at=JUNE_2025, **document_fields)
    return parse_document(document, mentions), expected


def parse_marked_ad(marked, **document_fields):
    return parse_marked(DocumentKind.AD, marked, **document_fields)


def parse_marked_cv(marked, **document_fields):
    return parse_marked(DocumentKind.CV, marked, **document_fields)


def assert_needs(extraction, expected):
    """Assert that each mention is required, unless it is marked `p` (preferred) or `n` (not needed)."""
    names = {None: "required", "p": "preferred", "n": "not_needed"}
    actual = [(mention.entity.name, str(mention.need)) for mention in extraction.mentions]
    assert actual == [(name, names[mark]) for (name, _), mark in zip(actual, expected, strict=True)]
