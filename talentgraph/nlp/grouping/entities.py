"""Context-free normalization of a wording to an entity."""

import re
from functools import lru_cache

from talentgraph.nlp.grouping.abbreviations import find_abbreviation_definitions
from talentgraph.nlp.grouping.alias_tables import AliasEntry, get_alias_entry
from talentgraph.nlp.grouping.casing import format_display_name, is_common_word
from talentgraph.nlp.grouping.education_levels import infer_education_level
from talentgraph.nlp.grouping.normalization import (
    Words,
    clean_wording,
    singularize_words,
    to_normalized_words,
)
from talentgraph.nlp.grouping.variants import (
    find_alias_among_variants,
    find_alias_for_misspelling,
    normalize_word_order,
)
from talentgraph.records import Entity, EntityKey, Label

# A longer wording is not a name, so no variants are tried. Its key must still fit Neo4j's index.
_MAX_WORDS = 12
_MAX_KEY_CHARS = 300

_SKILLS_SUFFIX = re.compile(
    r"(?<=\w)(?<!new)(?<!life)(?<!soft)(?<!social)(?<!motor)(?<!study) (?:skills?|skill ?sets?|abilities)$",
    re.IGNORECASE,
)
_INTENSIFIER_PREFIX = re.compile(
    r"^(?:(?:strong|excellent|proven|outstanding|exceptional|superb) )+(?=\w)", re.IGNORECASE
)
_SENIORITY_AFFIX = re.compile(
    r"^(?:senior|sr|snr|junior|jr|jnr|entry[ -]level|mid[ -]level)\.? "
    r"(?!care|living|high|cent(?:er|re)|services|citizen|school|housing|vice|vp)"
    r"|(?<=\w{3}),? (?:level )?(?:I{1,3}|IV)$",
    re.IGNORECASE,
)
_JOB_TERMS_SUFFIX = re.compile(
    r" \((?:remote|hybrid|on-?site|contract|(?:full|part)[ -]time|[mfw]/[mfw]/[dx])\)$", re.IGNORECASE
)
_RANK_THEN_COMMA = re.compile(r"\b(director|manager|supervisor|head)(?:,| -) (?!of )", re.IGNORECASE)
_PRODUCT_WITH_VENDOR_OR_VERSION = re.compile(
    r"(?:(?:adobe|apache|atlassian|autodesk|hashicorp|ibm|intuit|microsoft|ms) )?([a-z]{4,})"
    r"(?: (?:v|version )\d+(?:\.\d+)*| 1?\d(?:\.\d+)+)?",
    re.IGNORECASE,
)
_REMOVABLE_AFFIXES = {
    Label.TECHNICAL_SKILL: (_SKILLS_SUFFIX, _INTENSIFIER_PREFIX),
    Label.SOFT_SKILL: (_SKILLS_SUFFIX, _INTENSIFIER_PREFIX),
    Label.TITLE: (_SENIORITY_AFFIX, _JOB_TERMS_SUFFIX),
}

# The labels to try when the table of the tagged label has no entry.
_FALLBACK_LABELS = {
    Label.TECHNICAL_SKILL: (Label.SOFT_SKILL,),
    Label.SOFT_SKILL: (Label.TECHNICAL_SKILL, Label.LANGUAGE),
    Label.TITLE: (Label.TECHNICAL_SKILL,),
    Label.LANGUAGE: (Label.TECHNICAL_SKILL,),
    Label.EDUCATION_LEVEL: (Label.TECHNICAL_SKILL,),
    Label.FIELD_OF_STUDY: (Label.TECHNICAL_SKILL, Label.EDUCATION_LEVEL),
}


@lru_cache(maxsize=1 << 17)
def entity_for(label: Label, wording: str) -> Entity:
    """Return the entity that `wording` names. An unambiguous alias of another label overrides `label`."""
    label = Label(label)
    text = clean_wording(wording)
    if label is Label.TITLE:
        text = _RANK_THEN_COMMA.sub(r"\1 of ", text)
    words = to_normalized_words(text)
    if not words:
        return Entity(str(EntityKey(label, wording.strip())), wording.strip())
    if len(words) > _MAX_WORDS:
        return _create_unlisted_entity(label, words, text)
    if entry := find_alias_among_variants(label, words) or _find_alias_under_other_label(label, words):
        return entry.entity
    for short_form, long_form in find_abbreviation_definitions(text):
        if text in (f"{long_form} ({short_form})", f"{short_form} ({long_form})"):
            return entity_for(label, long_form)
    if label is Label.EDUCATION_LEVEL and (level := infer_education_level(words)):
        return level
    for affix in _REMOVABLE_AFFIXES.get(label, ()):
        if (stripped := affix.sub("", text)) != text:
            return entity_for(label, stripped)
    if label is Label.TECHNICAL_SKILL and (product := _strip_vendor_and_version(text)):
        return entity_for(label, product)
    if entry := find_alias_for_misspelling(label, words):
        return entry.entity
    if reordered := normalize_word_order(label, words):
        words = reordered
        if label is not Label.TITLE:
            text = _restore_case(words, text)
    return _create_unlisted_entity(label, words, text)


def list_candidate_keys(wording: str) -> list[str]:
    """Return the key of `wording` under each label, with keys from the alias tables first."""
    words = to_normalized_words(clean_wording(wording))
    if not words:
        return []
    labels = sorted(Label, key=lambda label: get_alias_entry(label, words) is None)
    return list(dict.fromkeys(entity_for(label, wording).key for label in labels))


def _create_unlisted_entity(label: Label, words: Words, text: str) -> Entity:
    name = format_display_name(label, text[:_MAX_KEY_CHARS])
    # The singular of "puppets" would be the key of Puppet.
    singular_words = singularize_words(words)
    key_words = words if get_alias_entry(label, singular_words) else singular_words
    return Entity(str(EntityKey(label, " ".join(key_words)[:_MAX_KEY_CHARS])), name)


def _strip_vendor_and_version(text: str) -> str | None:
    """Return the coined name in "Apache NiFi" or "JBoss 7.1", and None for "Adobe Spark" or "Web 2.0"."""
    match = _PRODUCT_WITH_VENDOR_OR_VERSION.fullmatch(text)
    if not match or match[1] == text or is_common_word(match[1].lower()):
        return None
    return None if get_alias_entry(Label.TECHNICAL_SKILL, to_normalized_words(match[1])) else match[1]


def _find_alias_under_other_label(label: Label, words: Words) -> AliasEntry | None:
    for fallback_label in _FALLBACK_LABELS.get(label, ()):
        entry = find_alias_among_variants(fallback_label, words)
        # Almost any skill can be studied or name a job, but a product is neither a field nor a title.
        requires_product = (
            label in (Label.FIELD_OF_STUDY, Label.TITLE) and fallback_label is Label.TECHNICAL_SKILL
        )
        if entry and entry.is_unambiguous and (not requires_product or entry.is_product):
            return entry
    return None


def _restore_case(words: Words, text: str) -> str:
    original_words = {word.lower(): word for word in text.split()}
    return " ".join(original_words.get(word, word) for word in words)
