"""Links the records of a career to entities."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from talentgraph.career import NO_SPAN, Credential, Education, Position, TextSpan
from talentgraph.nlp.grouping import entity_for
from talentgraph.nlp.grouping.alias_tables import CREDENTIALS_SECTION, get_alias_entry, load_alias_table
from talentgraph.nlp.grouping.normalization import to_normalized_words
from talentgraph.records import Entity, Extraction, Label, Mention

# A mention that covers less of a credential's name is its subject, as "AWS" is in "AWS Cloud Practitioner".
_MIN_CREDENTIAL_COVERAGE = 0.7
_SECONDARY_LEVEL = 3
# Universities coin their own abbreviations, such as "BAgSc" and "M.Plan". Other schools' are in capitals too.
_DEGREE_ABBREVIATION = re.compile(r"([BM])(?:\. ?[A-Z]|[A-Z]+[a-z]|[A-Z]{1,4}\b(?=.*Universit))")
_DEGREES_BY_INITIAL = {"B": "Bachelor's degree", "M": "Master's degree"}


def link_career_to_entities(extraction: Extraction) -> Extraction:
    """Set the entity keys and levels of `extraction.career`, and add a mention for each that has none."""
    linker = _Linker(extraction)
    career = replace(
        extraction.career,
        positions=tuple(map(linker.link_position, extraction.career.positions)),
        educations=tuple(map(linker.link_education, extraction.career.educations)),
        credentials=_deduplicate_credentials(map(linker.link_credential, extraction.career.credentials)),
    )
    mentions = sorted([*extraction.mentions, *linker.added_mentions], key=lambda mention: mention.start)
    return replace(extraction, career=career, mentions=tuple(mentions))


def resolve_credential(name: str) -> Entity:
    """Return the entity of the credential `name`. A certificate in a product or a skill is not that skill."""
    entity = entity_for(Label.TECHNICAL_SKILL, name)
    entry = get_alias_entry(entity.label, to_normalized_words(entity.name))
    if entry and entry.section != CREDENTIALS_SECTION:
        return entity_for(Label.TECHNICAL_SKILL, f"{entity.name} certificate")
    return entity


def is_known_credential(key: str) -> bool:
    """Return whether the alias table lists the entity `key` as a licence or certificate."""
    return key in _load_credential_keys()


@cache
def _load_credential_keys() -> frozenset[str]:
    entries = load_alias_table(Label.TECHNICAL_SKILL).by_phrase.values()
    return frozenset(entry.entity.key for entry in entries if entry.section == CREDENTIALS_SECTION)


def _deduplicate_credentials(credentials: Iterable[Credential]) -> tuple[Credential, ...]:
    """Keep one for each key. "held" is the default status, so only a later year overrides another."""
    credentials_by_key: dict[str | None, Credential] = {}
    for new in credentials:
        old = credentials_by_key.setdefault(new.key, new)
        are_dated = old.year and new.year and old.year != new.year
        credentials_by_key[new.key] = max(
            old, new, key=lambda item: (bool(are_dated) and item.year, not item.is_held, item.year or 0)
        )
    return tuple(credentials_by_key.values())


class _Linker:
    def __init__(self, extraction: Extraction) -> None:
        self._mentions = extraction.mentions
        self.added_mentions: list[Mention] = []

    def link_position(self, position: Position) -> Position:
        title = self._resolve_entity(Label.TITLE, position.title, position.title_span)
        return replace(position, title_key=title.key if title else None)

    def link_education(self, education: Education) -> Education:
        degree = self._resolve_entity(Label.EDUCATION_LEVEL, education.degree, education.degree_span)
        abbreviation = _DEGREE_ABBREVIATION.match(f"{education.degree or ''}, {education.school}")
        if abbreviation and not (degree and degree.level):
            degree = entity_for(Label.EDUCATION_LEVEL, _DEGREES_BY_INITIAL[abbreviation[1]])
            self.added_mentions.append(Mention(*education.degree_span, degree))
        if not education.degree and education.school:
            # "Lincoln High School" states a level, and "Harvard Law School" does not.
            implied = entity_for(Label.EDUCATION_LEVEL, education.school)
            if 0 < (implied.level or 0) <= _SECONDARY_LEVEL:
                self.added_mentions.append(Mention(*NO_SPAN, degree := implied))
        field = self._resolve_entity(Label.FIELD_OF_STUDY, education.field, education.field_span)
        return replace(
            education, level=degree.level if degree else None, field_key=field.key if field else None
        )

    def link_credential(self, credential: Credential) -> Credential:
        start, end = credential.name_span
        mention = self._find_mention(Label.TECHNICAL_SKILL, credential.name_span)
        if mention and mention.end - mention.start >= _MIN_CREDENTIAL_COVERAGE * (end - start):
            entity = resolve_credential(mention.entity.name)
        else:
            entity = resolve_credential(credential.name)
        if not (mention and mention.entity.key == entity.key):
            self.added_mentions.append(Mention(start, end, entity))
        return replace(credential, key=entity.key)

    def _resolve_entity(self, label: Label, wording: str | None, span: TextSpan) -> Entity | None:
        """Return the entity that the tagger found in `span`, or else that of `wording`."""
        if mention := self._find_mention(label, span):
            return mention.entity
        entity = entity_for(label, wording) if wording else None
        if not entity or entity.label is not label or (label is Label.EDUCATION_LEVEL and not entity.level):
            return None
        self.added_mentions.append(Mention(*span, entity))
        return entity

    def _find_mention(self, label: Label, span: TextSpan) -> Mention | None:
        """Return the longest mention with `label` that overlaps `span`."""
        overlapping = (
            mention
            for mention in self._mentions
            if mention.start < span[1] and span[0] < mention.end and mention.entity.label is label
        )
        return max(overlapping, key=lambda mention: mention.end - mention.start, default=None)
