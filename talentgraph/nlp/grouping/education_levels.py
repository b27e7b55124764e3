"""The ISCED level of a qualification that the alias table does not list."""

import re
from collections.abc import Iterator

from talentgraph.nlp.grouping.alias_tables import get_alias_entry
from talentgraph.nlp.grouping.normalization import Words, load_word_list
from talentgraph.records import Entity, EntityKey, Label

_NUMBERED_LEVEL = re.compile(r"\b(eqf|isced|rqf|qcf|nvq|btec|level)(?: level)? ?([1-8])\b")
# ISCED for levels 1 to 8 of each framework. A bare "level 3" is the English one, which NVQs and BTECs follow.
_ISCED_BY_FRAMEWORK = {
    "isced": (1, 2, 3, 4, 5, 6, 7, 8),
    "eqf": (1, 2, 3, 3, 5, 6, 7, 8),
    "level": (2, 2, 3, 5, 5, 6, 7, 8),
}
_MAX_NAME_WORDS = 5
_LEVEL_CONTINUATIONS = (("of",), ("in",), ("or",), ("degree",))
_QUALIFICATION_NOUNS = ("degree", "diploma", "certificate")


def infer_education_level(words: Words) -> Entity | None:
    """Return the numbered level ("EQF level 6"), or else the lowest named one ("BS/MS"), if any."""
    if match := _NUMBERED_LEVEL.search(" ".join(words)):
        framework, number = match[1], int(match[2])
        name = (
            f"Level {number} qualification" if framework == "level" else f"{framework.upper()} level {number}"
        )
        isced_level = _ISCED_BY_FRAMEWORK.get(framework, _ISCED_BY_FRAMEWORK["level"])[number - 1]
        return Entity(str(EntityKey(Label.EDUCATION_LEVEL, name.lower())), name, isced_level)
    if load_word_list("negations").intersection(words):
        return None
    if levels := list(_find_named_levels(words)):
        return min(levels, key=lambda entity: entity.level or 0)
    entry = get_alias_entry(Label.EDUCATION_LEVEL, words[-1:]) if words[-1] in _QUALIFICATION_NOUNS else None
    return entry.entity if entry else None


def _find_named_levels(words: Words) -> Iterator[Entity]:
    """Yield the levels named in `words`, by greedy longest match."""
    start = 0
    while start < len(words):
        ends = range(min(len(words), start + _MAX_NAME_WORDS), start, -1)
        candidates = ((end, get_alias_entry(Label.EDUCATION_LEVEL, words[start:end])) for end in ends)
        end, entry = next(((end, entry) for end, entry in candidates if entry), (start + 1, None))
        # "As", "do" and "master" are also common words, except in a phrase like "Master of Laws".
        if entry and (entry.is_unambiguous or (start == 0 and words[end : end + 1] in _LEVEL_CONTINUATIONS)):
            yield entry.entity
        start = end
