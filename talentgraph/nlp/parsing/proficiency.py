"""Parses the proficiency level that a CV states or an ad requires for a language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from talentgraph.records import Label, Mention, Need

_WORDINGS = {
    "basic": r"a[12]|basics?|beginners?|elementary|novice|rudimentary|a little|some|limited(?! working)"
    r"|notions",
    "intermediate": r"b1|intermediate|conversational|conversant|limited working|working knowledge|moderate"
    r"|fair|good",
    "advanced": r"b2|upper[- ]intermediate|advanced|proficient|(?:professional )?working proficiency"
    r"|professional|business(?![- ]fluen)(?:[- ]level)?|very good|strong",
    "fluent": r"c[12]|fluent(?:ly)?|fluency|full professional|excellent|near[- ]native|bilingual"
    r"|business[- ]fluen\w+",
    "native": r"native(?: or bilingual)?|mother[- ]tongue|first language",
}
_LEVEL = re.compile(r"\b(?:" + "|".join(f"(?P<{name}>{words})" for name, words in _WORDINGS.items()) + r")\b")
_CEFR = re.compile(r"\b[abc][12]\b")
_PADDING = (
    r"(?:[\s:(-]|–|, (?=both\b)|\b(?:in|of|and|both|written|spoken|verbal|oral|speaker|speaking|level"
    r"|command|knowledge|proficiency|fluency|skills?|language|communication|the|at|an?|to|is|as|my|cefr"
    r"|least|minimum|min|or|higher|above|reading|writing)\b)*"
)
_ONLY_PADDING = re.compile(_PADDING)
_LIST_SEPARATOR = re.compile(r"\s*(?:,|,?\s*(?:and|or|&|and/or|as well as)|/)\s*(?:in )?")
_CONTEXT_CHARS = 60


def assign_language_proficiency(text: str, mentions: Sequence[Mention]) -> tuple[Mention, ...]:
    """Return `mentions`, each language with the level that is stated beside it or for its list."""
    annotated = list(mentions)
    languages = [index for index, mention in enumerate(mentions) if mention.entity.label is Label.LANGUAGE]
    consumed_end = 0
    list_level: str | None = None
    pending_indexes: list[int] = []
    for rank, index in enumerate(languages):
        mention = mentions[index]
        before = text[max(consumed_end, mention.start - _CONTEXT_CHARS) : mention.start].lower()
        next_start = mentions[languages[rank + 1]].start if rank + 1 < len(languages) else len(text) + 1
        after = text[mention.end : min(next_start, mention.end + _CONTEXT_CHARS)].lower()
        continues_list = rank > 0 and _LIST_SEPARATOR.fullmatch(before) is not None
        list_level = _find_level_before_language(before) or (list_level if continues_list else None)
        trailing_level = _find_level_after_language(
            after,
            precedes_language=next_start <= min(len(text), mention.end + _CONTEXT_CHARS),
            has_level=list_level is not None,
        )
        pending_indexes = pending_indexes if continues_list and "," not in before else []
        consumed_end = mention.end + (trailing_level.end() if trailing_level else 0)
        pending_indexes.append(index)
        if level := trailing_level.lastgroup if trailing_level else list_level:
            for pending in pending_indexes:
                if annotated[pending].need is not Need.NOT_NEEDED:
                    annotated[pending] = replace(annotated[pending], proficiency=level)
            pending_indexes = []
    return tuple(annotated)


def split_language_and_proficiency(text: str) -> tuple[str, str | None]:
    """Return the language and the level in `text`, such as "French B2" or "fluent French"."""
    level_pattern = re.compile(_LEVEL.pattern + r"\+?", re.IGNORECASE)
    level = level_pattern.search(text)
    return level_pattern.sub("", text).strip(" :=-()"), level.lastgroup if level else None


def _find_level_before_language(before: str) -> str | None:
    match = next(
        (level for level in _LEVEL.finditer(before) if _ONLY_PADDING.fullmatch(before, level.end())), None
    )
    return match.lastgroup if match else None


def _find_level_after_language(
    after: str, *, precedes_language: bool, has_level: bool
) -> re.Match[str] | None:
    match = _LEVEL.search(after)
    if (
        not match
        or not _ONLY_PADDING.fullmatch(gap := after[: match.start()])
        or re.search(r"\b(?:and|or)\s*$", gap)
    ):
        return None
    is_attached = re.match(r" ?[(:–-]", gap) is not None
    rest = after[match.end() :]
    if not is_attached:
        # In "native English fluent German" the level belongs to the next language.
        belongs_to_next = (
            precedes_language
            and _ONLY_PADDING.fullmatch(rest)
            and (has_level or ("\n" in gap and "\n" not in rest))
        )
        if belongs_to_next or ("\n" in gap and not _ONLY_PADDING.fullmatch(rest.partition("\n")[0])):
            return None
    # The Common European Framework's code is more exact than the word beside it.
    code = _CEFR.match(after, match.end() + len(rest) - len(rest.lstrip(" ,(/-–")))
    return (code and _LEVEL.match(after, code.start())) or match
