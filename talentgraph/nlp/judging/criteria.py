"""A requirement as the judge reads it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from talentgraph.nlp.grouping.alias_tables import CREDENTIALS_SECTION, get_alias_entry
from talentgraph.nlp.grouping.normalization import to_normalized_words
from talentgraph.nlp.judging.record import rank_proficiency
from talentgraph.nlp.judging.vocabulary import list_designators, split_words
from talentgraph.records import ClauseKind, Entity, Label, Mention, RequirementClause
from talentgraph.text.lexicon import is_english_word
from talentgraph.text.spans import mask_spans

_ALTERNATIVES = re.compile(r"\b(?:or|such as|e\.g|like|either|any of)\b|\w/\w", re.IGNORECASE)
_EQUIVALENT = re.compile(r"\bequival|\blieu\b|\bor\b.*\b(?:experience|years)\b", re.IGNORECASE)
_OPEN_ENDED = re.compile(
    r"\b(?:higher|above|equival\w+|similar|such as|other|related|relevant)\b", re.IGNORECASE
)
_RELATED = re.compile(r"\b(?:related|similar|comparable|relevant)\b", re.IGNORECASE)
_TEACHING = re.compile(r"\b(?:teach|taught|tutor|advis|mentor|supervis|student|pupil)", re.IGNORECASE)
_KINDS_BY_LABEL = {
    Label.TITLE: ClauseKind.EXPERIENCE,
    Label.LANGUAGE: ClauseKind.LANGUAGE,
    Label.EDUCATION_LEVEL: ClauseKind.EDUCATION,
    Label.FIELD_OF_STUDY: ClauseKind.EDUCATION,
}


@dataclass(frozen=True, slots=True)
class Criterion:
    text: str
    entities: tuple[Entity, ...] = ()
    kind: ClauseKind = ClauseKind.SKILL
    years: float | None = None
    level: int | None = None
    """The minimum ISCED level."""
    proficiency: int = 0
    """The minimum rank of a language, from 1, or 0 for any."""
    is_literal: bool = False
    """Whether it asks for nothing but one of `entities`, or `level`, and `years`."""

    @classmethod
    def from_entities(cls, entities: Sequence[Entity], proficiency: str | None = None) -> Self:
        others = tuple(entity for entity in entities if entity.level is None)
        kinds = set(map(_classify_entity, entities))
        return cls(
            " or ".join(entity.phrase for entity in others),
            others,
            kinds.pop() if len(kinds) == 1 else ClauseKind.SKILL,
            level=min((entity.level for entity in entities if entity.level is not None), default=None),
            proficiency=rank_proficiency(proficiency),
            is_literal=True,
        )

    @classmethod
    def from_clause(cls, text: str, clause: RequirementClause, mentions: Sequence[Mention]) -> Self:
        """`text` and `mentions` are those of the whole ad."""
        inside = [mention for mention in mentions if clause.start <= mention.start < clause.end]
        # The "certificate" of "Food Protection Certificate" is no level of education,
        # and teaching "to A-level" needs none.
        is_about_pupils = _TEACHING.search(text, clause.start, clause.end)
        if clause.kind is ClauseKind.CREDENTIAL or (
            clause.kind is not ClauseKind.EDUCATION and is_about_pupils
        ):
            inside = [mention for mention in inside if mention.entity.level is None]
        levels = [mention for mention in inside if mention.entity.level is not None]
        # A level is compared as a number, so its words must not count again.
        spans = [(mention.start - clause.start, mention.end - clause.start) for mention in levels]
        return cls(
            mask_spans(text[clause.start : clause.end], spans),
            tuple(dict.fromkeys(mention.entity for mention in inside if mention not in levels)),
            clause.kind,
            clause.years,
            min((mention.entity.level or 0 for mention in levels), default=None),
            max((rank_proficiency(mention.proficiency) for mention in inside), default=0),
        )

    def remove_entities(self, entities: Collection[Entity]) -> Self:
        words = {word for entity in entities for word in split_words(entity.phrase)}
        return replace(
            self,
            text=" ".join(chunk for chunk in self.text.split() if words.isdisjoint(split_words(chunk))),
            entities=tuple(entity for entity in self.entities if entity not in entities),
            level=None if any(entity.level for entity in entities) else self.level,
        )

    @property
    def has_alternatives(self) -> bool:
        return bool(_ALTERNATIVES.search(self.text))

    @property
    def accepts_equivalent(self) -> bool:
        """Whether experience can replace the education or credential."""
        return bool(_EQUIVALENT.search(self.text))

    @property
    def is_listed_credential(self) -> bool:
        """Whether only a credential of the alias table, which has its other names, will do."""
        is_listed = ClauseKind.CREDENTIAL in map(_classify_entity, self.entities)
        return self.kind is ClauseKind.CREDENTIAL and is_listed and not _OPEN_ENDED.search(self.text)

    @property
    def required_designators(self) -> list[str]:
        """The "class3" of a "Class III licence", unless the ad accepts others."""
        is_exact = not (self.has_alternatives or _OPEN_ENDED.search(self.text))
        return list_designators(self.text) if self.kind is ClauseKind.CREDENTIAL and is_exact else []

    @property
    def is_product(self) -> bool:
        return self.is_literal and bool(self.entities) and all(map(_is_product_entity, self.entities))

    @property
    def is_foreign_language(self) -> bool:
        """A CV shows English by being written in it, and any other language only by naming it."""
        names = {entity.name for entity in self.entities if entity.label is Label.LANGUAGE}
        return self.is_literal and bool(names) and "English" not in names

    @property
    def attributes(self) -> list[float]:
        """The models' inputs besides the terms."""
        return [
            *(self.kind is kind for kind in ClauseKind),
            self.has_alternatives,
            self.accepts_equivalent,
            bool(_RELATED.search(self.text)),
            " and " in self.text,
            self.years is not None,
            self.level is not None,
            any(entity.label is Label.LANGUAGE for entity in self.entities),
            1,
        ]


def is_named_entity(entity: Entity) -> bool:
    """Return whether `entity` is a product, credential, language or degree, and not a kind of work."""
    return _is_product_entity(entity) or _classify_entity(entity) is not ClauseKind.SKILL


def _is_product_entity(entity: Entity) -> bool:
    """A name that the alias table lacks is taken for a product's if it has no English word."""
    entry = get_alias_entry(entity.label, to_normalized_words(entity.phrase))
    return entry.is_product if entry else not any(map(is_english_word, entity.phrase.lower().split()))


def _classify_entity(entity: Entity) -> ClauseKind:
    entry = get_alias_entry(entity.label, to_normalized_words(entity.phrase))
    if entry and entry.section == CREDENTIALS_SECTION:
        return ClauseKind.CREDENTIAL
    return _KINDS_BY_LABEL.get(entity.label, ClauseKind.SKILL)
