"""The alias tables in `data/`, one per label. `docs/entities.md` describes their format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from talentgraph.nlp.grouping.normalization import (
    Words,
    read_data_rows,
    singularize_words,
    to_normalized_words,
)
from talentgraph.records import Entity, EntityKey, Label

_PRODUCTS_SECTION = "products"
CREDENTIALS_SECTION = "credentials"
SKILLS_SECTION = "skills"

_ALTERNATION = re.compile(r"[({]([^)}]*)[)}]")


@dataclass(frozen=True, slots=True)
class AliasEntry:
    """The entity and table section of one alias."""

    entity: Entity
    section: str
    is_unambiguous: bool
    """Whether the alias names `entity` even where the tagger gave it another label."""

    @property
    def is_product(self) -> bool:
        return self.section == _PRODUCTS_SECTION


@dataclass(slots=True)
class AliasTable:
    """Lookup ignores spaces, so that "power point" matches "PowerPoint"."""

    by_joined_words: dict[str, AliasEntry] = field(default_factory=dict)
    by_singular: dict[str, AliasEntry] = field(default_factory=dict)
    by_phrase: dict[str, AliasEntry] = field(default_factory=dict)
    """Keyed by the aliases with their spaces."""


def parse_alias_file(label: Label) -> Iterator[tuple[Words, AliasEntry]]:
    """Yield every alias in the table of `label`, including the canonical names."""
    for section, cells in read_data_rows(label.value):
        name = " ".join(_ALTERNATION.sub("", cells[0]).lstrip("~").split())
        level = int(section.removeprefix("isced ")) if section.startswith("isced ") else None
        entity = Entity(str(EntityKey(label, name.casefold().replace("'", ""))), name, level)
        for cell in cells:
            entry = AliasEntry(entity, section, is_unambiguous=not cell.startswith("~"))
            for wording in _expand_alternations(cell):
                yield to_normalized_words(wording), entry


def _expand_alternations(cell: str) -> list[str]:
    """Return every expansion of `cell`, where `{a,b}` is a or b, and `(a,b)` is a, b or neither."""
    match = _ALTERNATION.search(cell)
    if match is None:
        return [cell]
    choices = match[1].split(",") + [""] * match[0].startswith("(")
    return [
        cell[: match.start()] + choice + rest
        for choice in choices
        for rest in _expand_alternations(cell[match.end() :])
    ]


@cache
def load_alias_table(label: Label) -> AliasTable:
    table = AliasTable()
    for words, entry in parse_alias_file(label):
        table.by_joined_words.setdefault("".join(words), entry)
        table.by_phrase.setdefault(" ".join(words), entry)
        # One-word product names are not singularized: "window" is not Windows, and "springs" is not Spring.
        if not entry.is_product or len(words) > 1:
            table.by_singular.setdefault("".join(singularize_words(words)), entry)
    return table


def get_alias_entry(label: Label, words: Words) -> AliasEntry | None:
    """Return the entry for `words`, or for their singular, in the table of `label`."""
    table = load_alias_table(label)
    entry = table.by_joined_words.get("".join(words))
    return entry or table.by_singular.get("".join(singularize_words(words)))


def list_entity_aliases(entity: Entity) -> list[str]:
    """Return the unambiguous aliases of `entity`, or an empty list if no table lists it."""
    return _index_aliases_by_key(entity.label).get(entity.key, [])


@cache
def _index_aliases_by_key(label: Label) -> dict[str, list[str]]:
    aliases_by_key: dict[str, list[str]] = {}
    for alias, entry in load_alias_table(label).by_phrase.items():
        if entry.is_unambiguous:
            aliases_by_key.setdefault(entry.entity.key, []).append(alias)
    return aliases_by_key
