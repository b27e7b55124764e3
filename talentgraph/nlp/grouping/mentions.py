"""Resolution of one document's spans to entities."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from talentgraph.nlp.grouping.abbreviations import (
    disambiguate_abbreviation,
    find_abbreviation_definitions,
    is_abbreviation,
    is_initialism_of,
    normalize_abbreviation,
)
from talentgraph.nlp.grouping.alias_tables import (
    SKILLS_SECTION,
    AliasEntry,
    get_alias_entry,
    list_entity_aliases,
)
from talentgraph.nlp.grouping.casing import is_common_word
from talentgraph.nlp.grouping.entities import entity_for
from talentgraph.nlp.grouping.normalization import clean_wording, load_word_list, to_normalized_words
from talentgraph.nlp.grouping.variants import find_alias_among_variants
from talentgraph.records import Entity, EntityKey, Label, Mention, Span

_MIN_ALIAS_SIMILARITY_PERCENT = 85
_MAX_LIST_WORDS = 12
# Two characters of which one is a letter, or a long number such as the form 1099.
_VALID_NAME = re.compile(r"[^\W\d_].|.[^\W\d_]|\d{3}")
_JURISDICTION_AND_ACRONYM = re.compile(r"(?:UK|US|EU) +[A-Z]{3,}\b")
_SEPARATOR = re.compile(r"\s*[/,;]\s*(?:(?:and|or) )?|\s+(?:and|or|&)\s+", re.IGNORECASE)


def group_spans(text: str, spans: Sequence[Span]) -> list[Mention]:
    """Return a mention for each span that names an entity. The result depends only on the arguments."""
    spans = [_extend_jurisdiction_span(text, span, spans) for span in spans]
    wordings = [
        (part, text[part.start : part.end]) for span in spans for part in _split_list_span(text, span)
    ]
    entities = _resolve_defined_abbreviations(text, wordings)
    mentions = []
    for span, wording in wordings:
        label = Label(span.label)
        if (label, wording) not in entities:
            sense = disambiguate_abbreviation(text, label, wording)
            entities[label, wording] = entity_for(label, sense or wording)
        if _is_valid_entity(entity := entities[label, wording]):
            mentions.append(Mention(span.start, span.end, entity, span.confidence))
    return mentions


def _extend_jurisdiction_span(text: str, span: Span, spans: Sequence[Span]) -> Span:
    """Extend a span that covers only the "UK" of "UK GDPR", unless the acronym has a span of its own."""
    match = _JURISDICTION_AND_ACRONYM.match(text, span.start)
    if match and span.end < match.end() and not any(span.end <= other.start < match.end() for other in spans):
        return replace(span, end=match.end())
    return span


def _split_list_span(text: str, span: Span) -> list[Span]:
    """Return `span`, or its items if it is a list of known names such as "C/C++"."""
    wording = text[span.start : span.end]
    items = _find_list_items(Label(span.label), wording) if _SEPARATOR.search(wording) else ()
    return [replace(span, start=span.start + start, end=span.start + end) for start, end in items] or [span]


@lru_cache(maxsize=1 << 15)
def _find_list_items(label: Label, wording: str) -> tuple[tuple[int, int], ...]:
    if label in (Label.SOFT_SKILL, Label.FIELD_OF_STUDY, Label.TITLE) or _look_up_wording_alias(
        label, wording
    ):
        return ()
    separator_offsets = (offset for match in _SEPARATOR.finditer(wording) for offset in match.span())
    boundaries = [0, *separator_offsets, len(wording)]
    items = tuple(zip(boundaries[::2], boundaries[1::2], strict=True))
    for start, end in items:
        item = wording[start:end]
        entry = _look_up_wording_alias(label, item)
        # Common words may share a head noun, as in "sales and marketing strategy". Names do not.
        if not entry or (entry.section == SKILLS_SECTION and not is_abbreviation(item)):
            return ()
    return items


def _look_up_wording_alias(label: Label, wording: str) -> AliasEntry | None:
    words = to_normalized_words(clean_wording(wording))
    return find_alias_among_variants(label, words) if 0 < len(words) <= _MAX_LIST_WORDS else None


@lru_cache(maxsize=1 << 17)
def _is_valid_entity(entity: Entity) -> bool:
    """Return False for punctuation, a stray letter or word, and a common word as a level or language."""
    form = EntityKey.parse(entity.key).form
    words = to_normalized_words(form)
    if entity.level or get_alias_entry(entity.label, words):
        return True
    if entity.label in (Label.EDUCATION_LEVEL, Label.LANGUAGE) and all(map(is_common_word, words)):
        return False
    return _VALID_NAME.search(form) is not None and form not in load_word_list("not names")


def _resolve_defined_abbreviations(
    text: str, wordings: list[tuple[Span, str]]
) -> dict[tuple[Label, str], Entity]:
    """Return the entity of each abbreviation that `text` defines, and of its long form."""
    long_forms: dict[str, str] = {}
    for short_form, long_form in find_abbreviation_definitions(text):
        long_forms.setdefault(normalize_abbreviation(short_form), long_form)
    entities: dict[tuple[Label, str], Entity] = {}
    for span, wording in wordings if long_forms else ():
        label = Label(span.label)
        if is_abbreviation(wording) and (expansion := long_forms.get(normalize_abbreviation(wording))):
            for form, entity in _resolve_short_and_long_form(label, wording, expansion).items():
                entities[label, form] = entity
    return entities


def _resolve_short_and_long_form(label: Label, short_form: str, long_form: str) -> dict[str, Entity]:
    default_entity, defined_entity = entity_for(label, short_form), entity_for(label, long_form)
    short_words, long_words = to_normalized_words(short_form), to_normalized_words(long_form)
    if not get_alias_entry(default_entity.label, short_words) or default_entity == defined_entity:
        return {short_form: defined_entity}
    # "Amazon Web Svcs (AWS)" rewords the default sense, and "Automated Weather Station (AWS)" overrides it.
    similarity = max(
        (ratio(" ".join(long_words), alias) for alias in list_entity_aliases(default_entity)), default=0
    )
    if similarity >= _MIN_ALIAS_SIMILARITY_PERCENT and not get_alias_entry(defined_entity.label, long_words):
        return {short_form: default_entity, long_form: default_entity}
    # "Statistical analysis (SAS)" gives an example and defines nothing.
    return {short_form: defined_entity} if is_initialism_of(short_form, long_form) else {}
