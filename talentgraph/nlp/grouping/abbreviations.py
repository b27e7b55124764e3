"""Detection and disambiguation of abbreviations within one document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from talentgraph.nlp.grouping.normalization import load_word_list, read_data_rows
from talentgraph.records import Label

_ABBREVIATION = r"[A-Za-z][A-Za-z0-9&/.]{1,9}"
_BRACKETED = re.compile(r"\(\s*[\"“]?([^()\n\"“”]{2,90}?)[\"”]?\s*\)")
_TRAILING_ABBREVIATION = re.compile(rf"(?<![\w&/.])({_ABBREVIATION})\s*$")
_CLAUSE_END = re.compile(r"[^\w\s,&/'’-]|\n\s*\n")
_WORD = re.compile(r"[^\W_][\w'’]*")
_MAX_LONG_FORM_CHARS = 120


def normalize_abbreviation(wording: str) -> str:
    """Return `wording` in lower case without dots or a plural s: "K.P.I.s" becomes "kpi"."""
    return "".join(filter(str.isalnum, re.sub(r"(?<=[A-Z.])['’]?s$", "", wording))).lower()


def is_abbreviation(wording: str) -> bool:
    return re.fullmatch(_ABBREVIATION, wording) is not None and sum(map(str.isupper, wording)) >= 2


def find_abbreviation_definitions(text: str) -> Iterator[tuple[str, str]]:
    """Yield each abbreviation with its long form, from "long form (LF)" and "LF (long form)"."""
    for bracket in _BRACKETED.finditer(text):
        preceding_text = text[max(0, bracket.start() - _MAX_LONG_FORM_CHARS) : bracket.start()]
        if is_abbreviation(bracket[1]):
            clause = _CLAUSE_END.split(preceding_text)[-1].rstrip()
            suffixes = [clause[word.start() :] for word in _WORD.finditer(clause)][::-1]
            if long_form := _select_long_form(bracket[1], suffixes):
                yield bracket[1], long_form
        elif (
            (short_form := _TRAILING_ABBREVIATION.search(preceding_text))
            and is_abbreviation(short_form[1])
            and _select_long_form(short_form[1], [bracket[1]])
        ):
            yield short_form[1], bracket[1]


def _select_long_form(short_form: str, phrases: list[str]) -> str | None:
    for predicate in (is_initialism_of, _is_contraction_of):
        for phrase in phrases:
            if predicate(short_form, phrase):
                return phrase
    return None


def is_initialism_of(short_form: str, long_form: str) -> bool:
    """Return whether `short_form` is the initials of `long_form`, optionally skipping words like "of"."""
    return _can_abbreviate(
        normalize_abbreviation(short_form), _WORD.findall(long_form.lower()), max_inner_letters=0
    )


def _is_contraction_of(short_form: str, long_form: str) -> bool:
    """Like `is_initialism_of`, but allow two word-internal letters: "ECG" for "electrocardiogram"."""
    return len(long_form) > 2 * len(short_form) > 4 and _can_abbreviate(
        normalize_abbreviation(short_form), _WORD.findall(long_form.lower()), max_inner_letters=2
    )


def _can_abbreviate(
    short_form: str, words: Sequence[str], max_inner_letters: int, is_first: bool = True
) -> bool:
    if not words or not short_form:
        return not words and not short_form
    word, rest = words[0], words[1:]
    is_stop_word = word in load_word_list("joining words") or word in ("the", "a", "an")
    if is_stop_word and (is_first or not rest):
        return False
    if is_stop_word and _can_abbreviate(short_form, rest, max_inner_letters, is_first=False):
        return True
    if word[0] != short_form[0]:
        return False
    position = 0
    for inner_count in range(min(max_inner_letters, len(short_form) - 1) + 1):
        if inner_count and (position := word.find(short_form[inner_count], position + 1)) < 0:
            return False
        if _can_abbreviate(
            short_form[inner_count + 1 :], rest, max_inner_letters - inner_count, is_first=False
        ):
            return True
    return False


@cache
def load_abbreviation_senses() -> dict[tuple[Label, str], list[tuple[str, frozenset[str]]]]:
    """Return the senses of each ambiguous abbreviation, each with its context words."""
    senses = defaultdict(list)
    for section, (short_form, sense, cues) in read_data_rows("senses"):
        senses[Label(section), short_form.lower()].append((sense, frozenset(cues.split())))
    return dict(senses)


def disambiguate_abbreviation(text: str, label: Label, wording: str) -> str | None:
    """Return the sense of `wording` that `text` supports best, or None on a tie."""
    candidates = load_abbreviation_senses().get((label, wording.replace(".", "").lower()))
    if not candidates:
        return None
    lowercase_text = text.lower()
    scored_senses = sorted(
        (_score_sense_in_context(lowercase_text, sense, cues), sense) for sense, cues in candidates
    )
    runner_up = scored_senses[-2][0] if len(scored_senses) > 1 else 0
    return scored_senses[-1][1] if scored_senses[-1][0] > runner_up else None


def _score_sense_in_context(lowercase_text: str, sense: str, cues: frozenset[str]) -> int:
    is_spelled_out = " " in sense and sense in lowercase_text
    return 2 * is_spelled_out + sum(
        cue in lowercase_text and re.search(rf"\b{cue}\b", lowercase_text) is not None for cue in cues
    )
