"""Finds the author's name in a CV: "Ruby" is a person in "Ruby led the team", and a skill in a list."""

import re
from collections.abc import Iterator

from talentgraph.text.honorifics import HONORIFIC_PATTERN, HONORIFICS
from talentgraph.text.normalization import fold_case_and_accents

_HONORIFIC = re.compile(rf"\b(?!(?-i:MS) )(?:{HONORIFIC_PATTERN}\.?\s{{1,3}}){{1,2}}$", re.IGNORECASE)
_UPPERCASE_HONORIFIC = re.compile(r"\bMS $")
_WORD = re.compile(r"[^\W\d_]+")
_BETWEEN_PARTS = re.compile(r"[ \t'’\"“”()-]{1,6}(?:[A-Z]\.? )?")
_MIDDLE_NAME = re.compile(r" [(\"“]?[A-Z][^\W\d_]{1,15}[)\"”]? ")
_ICON = re.compile(r"(?<![^\t\n])\S{1,2} $")
_INITIALS = re.compile(r"(?<![\w.])(?:[A-Z]\. ?){1,2}$")
_NAME_SUFFIX = re.compile(r"['’]s?(?!\w)|,? (?:Jr|Sr)\b\.?")
_INTRODUCED = re.compile(
    r"(?:\bI am|\bI['’]m|name is|call me|known as|\bn[ée]e|(?:^|\n)\W{0,4}(?:about|meet)|\bcontact"
    r"|\brecommend|(?:regards|sincerely|faithfully|thanks|signed),?)\s{1,4}$",
    re.IGNORECASE,
)
_TOOL_CONTEXT = re.compile(r"(?:\b(?:in|using|on|of|and|(?<!orking )with)|/) $")
_PERSON_PREDICATE = re.compile(
    r" (?:(?:also|then|now|later|\w{2,20}ly) )?(?:(?:is|was|has been)(?! (?:my|used|the (?:main|language)))"
    r"|has|had|can|will|led|built|ran|won|wrote|taught|grew|began|took|made|became"
    r"|(?:work|lead|bring|hold|speak|live|manage|enjoy|build|run|know|use|love|like|write|teache|combine"
    r"|speciali[sz]e|seek|want|design|develop|deliver|help|thrive)s"
    r"|(?!based|related|certified|advanced|used\b(?! [A-Z])|embedded|applied|preferred)[a-z]{2,20}ed)\b"
    r"|, (?:who|an?) |\W{1,4}(?i:cv|r[eé]sum[eé]|page \d)\b"
)

NameRun = list[re.Match[str]]


def find_name_spans(text: str, name: str) -> Iterator[tuple[int, int]]:
    """Yield the spans of `name`, with any honorific, initial or possessive."""
    words = [fold_case_and_accents(word) for word in _WORD.findall(name[:200])]
    parts = [word for word in words if word not in HONORIFICS] or words
    if not name.isascii() and len(name) > 1 and (offset := text.find(name, 0, 300)) >= 0:
        # The vowel signs of scripts such as Devanagari are no part of a word to `re`.
        yield offset, offset + len(name)
    if len(parts) > 1:
        handle = (
            rf"(?<![\w.])(?:{re.escape(parts[0])}|{re.escape(parts[0][0])})[._]?{re.escape(parts[-1])}\d*\b"
        )
        # A user name such as "jdoe" fills a field; in a sentence the same letters may be a word.
        # Among the contact details it may also follow an icon, which OCR reads as a letter or two.
        for match in re.finditer(handle, text):
            after_icon = match.start() < 300 and _ICON.search(text, 0, match.start())
            if _is_standalone_field(
                text, start := after_icon.start() if after_icon else match.start(), match.end()
            ):
                yield start, match.end()
    for run_index, run in enumerate(_find_name_word_sequences(text, parts) if parts else ()):
        start, end = run[0].start(), run[-1].end()
        context_start = max(0, start - 30)
        is_whole = len(run) > 1 or (len(parts) == 1 and run_index == 0 and _is_at_document_start(text, start))
        prefix = _HONORIFIC.search(text, context_start, start) or _find_preceding_initials(text, start, parts)
        if is_whole:
            prefix = prefix or _UPPERCASE_HONORIFIC.search(text, context_start, start)
        suffix = _NAME_SUFFIX.match(text, end)
        if is_whole or (
            run[0][0][0].isupper() and (prefix or suffix or _is_person_reference(text, start, end))
        ):
            yield prefix.start() if prefix else start, suffix.end() if suffix else end


def _find_name_word_sequences(text: str, parts: list[str]) -> list[NameRun]:
    """Return the occurrences of `parts` in `text`, with adjacent ones in one run."""
    runs: list[NameRun] = []
    for word in _WORD.finditer(text):
        if fold_case_and_accents(word[0]) in parts:
            if runs and _continues_name_sequence(text, runs[-1], word, parts):
                runs[-1].append(word)
            else:
                runs.append([word])
    return runs


def _continues_name_sequence(text: str, run: NameRun, word: re.Match[str], parts: list[str]) -> bool:
    part = fold_case_and_accents(word[0])
    if sum(fold_case_and_accents(earlier[0]) == part for earlier in run) >= parts.count(part):
        return False
    between = text[run[-1].end() : word.start()]
    # "Swift, Julia" is a name at the top of the page, and two skills anywhere else.
    if "\n" in between or between == ", ":
        return (
            len(between) < 5 and not between.strip(", \r\n") and _is_at_document_start(text, run[0].start())
        )
    if between == ". ":
        return len(run[-1][0]) == 1
    spans_name = fold_case_and_accents(run[-1][0]) == parts[0] and part == parts[-1] and word[0][0].isupper()
    return bool(_BETWEEN_PARTS.fullmatch(between) or (spans_name and _MIDDLE_NAME.fullmatch(between)))


def _is_at_document_start(text: str, start: int) -> bool:
    """Return whether `start` begins the first line, or the second if the first is a title."""
    if start > 150:
        return False
    *above, line = text[:start].split("\n")
    lines = [line for line in above if line.strip()]
    return len(lines) < 2 and len(line.split()) < 2 + (not lines) and "skill" not in text[:start].lower()


def _is_standalone_field(text: str, start: int, end: int) -> bool:
    around = text[max(0, start - 3) : start].rstrip(" ")[-1:] + text[end : end + 3].lstrip(" ")[:1]
    return not around.strip("\t\r\n|•·")


def _find_preceding_initials(text: str, start: int, parts: list[str]) -> re.Match[str] | None:
    match = _INITIALS.search(text, max(0, start - 8), start)
    return match if match and match[0][0].lower() == parts[0][0] else None


def _is_person_reference(text: str, start: int, end: int) -> bool:
    context_start = max(0, start - 30)
    if end - start < 2 or text.startswith(" certified", end):
        return False
    is_subject = _PERSON_PREDICATE.match(text, end) and not _TOOL_CONTEXT.search(text, context_start, start)
    return bool(is_subject or _INTRODUCED.search(text, context_start, start))
