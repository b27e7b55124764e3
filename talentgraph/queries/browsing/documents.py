"""One ad or CV with its entity mentions."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from talentgraph.errors import NotFoundError
from talentgraph.graph.store import Store, load_query
from talentgraph.records import DocumentKind, EntityKey, Label, Need
from talentgraph.text.fields import TypedField, parse_custom_fields

DISPLAYED_PROPERTIES = (
    "company", "location", "place", "email", "phone", "status", "posted", "expires",
    "seniority", "contract", "remote", "years", "pay", "category", "url",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class EntityTag:
    """An entity of the document, with the offsets of its mentions."""

    key: str
    name: str
    label: Label
    need: Need | None
    starts: list[int]
    ends: list[int]


@dataclass(frozen=True, slots=True)
class TaggedDocument:
    kind: DocumentKind
    id: str
    name: str | None
    title: str | None
    text: str
    facts: dict[str, Any]
    tags: list[EntityTag]
    fields: dict[str, TypedField] = field(default_factory=dict)

    def split_at_mentions(self) -> Iterator[tuple[str, EntityTag | None]]:
        """Yield all of `text` in order, split at each mention. Of overlapping mentions, the first is kept."""
        mentions = [(*span, tag) for tag in self.tags for span in zip(tag.starts, tag.ends, strict=True)]
        position = 0
        for start, end, tag in sorted(mentions, key=lambda mention: mention[:2]):
            if position <= start < end:
                yield self.text[position:start], None
                yield self.text[start:end], tag
                position = end
        yield self.text[position:], None


def read_tagged_document(store: Store, kind: DocumentKind, id: str) -> TaggedDocument:
    rows = store.read(
        load_query("read_tagged_document", __package__), kind=kind, id=id, facts=DISPLAYED_PROPERTIES
    )
    if not rows or rows[0]["text"] is None:
        raise NotFoundError("document_just_removed", "{id} has just been removed.", id=id)
    [row] = rows
    values = zip(DISPLAYED_PROPERTIES, row["facts"], strict=True)
    facts = {name: value for name, value in values if value not in (None, "")}
    if "location" in facts:
        facts.pop("place", None)
    tags = [
        EntityTag(
            **tag | {"label": EntityKey.parse(tag["key"]).label, "need": tag["need"] and Need(tag["need"])}
        )
        for tag in row["tags"]
    ]
    fields = parse_custom_fields(kind, json.loads(row["fields"] or "{}"))
    return TaggedDocument(kind, id, row["name"], row["title"], row["text"], facts, tags, fields)
