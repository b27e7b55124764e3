"""Blanks what must never reach a score: name, sex, age, nationality, family, contacts and employers."""

import re
from collections.abc import Iterable, Iterator

from talentgraph.career import Career
from talentgraph.nlp.parsing.locations import POSTCODE, REGION, TOWN, extract_cv_header
from talentgraph.nlp.redaction.names import find_name_spans
from talentgraph.nlp.redaction.patterns import (
    FIELD_END,
    PHONE_PLACEHOLDER,
    UNAMBIGUOUS,
    UNAMBIGUOUS_IN_HEADER,
    UNLABELLED,
    compile_detail_pattern,
)
from talentgraph.records import Document, DocumentKind
from talentgraph.text.contacts import EMAIL, find_phone_spans
from talentgraph.text.spans import mask_spans

_BLANK = "\0"
"""Marks a blanked character until the last step, so that each step can detect earlier masks."""
_FIELD_START = r"(?:(?<![^\t\n|•·\0])|(?<=[|•·,\0] ))"
_HOME = re.compile(
    rf"{_FIELD_START}{TOWN}(?:, {REGION}(?:,? {POSTCODE})?(?:, {REGION})?|,? {POSTCODE}){FIELD_END}"
)
_FIELD = re.compile(r"[^|•·;,()\0\s](?:[^|•·;,()\t\0]*[^|•·;,()\0\s.])?")
_ABOUT_LANGUAGES = re.compile(r"languages?\b|speak|fluent|native", re.IGNORECASE)
_SEPARATORS = re.compile(r"[ \t|•·,;/–—*_()<>\[\]-]{0,12}\0[\0 \t|•·,;:/–—*_()<>\[\]-]*")
_PRONOUN = re.compile(
    r"\b(?:[Ss]he|[Hh](?:e|is|im|ers?)|[Tt]he(?:y|m|irs?))(?:sel(?:f|ves))?(?:['’](?:s|d|ll|re|ve))?\b"
)
# Among lower-case words, HIM, HIS and SHE are abbreviations.
_ANY_CASE_PRONOUN = re.compile(_PRONOUN.pattern, re.IGNORECASE)
_SENTENCE = re.compile(r"[^\n.!?]+[.!?]?")
_ONLY_FUNCTION_WORDS = re.compile(
    r"(?:[\W_]|\b(?:i|am|m|is|was|are|an?|and|with|my|me|name|at|on|of|or|by|have|hold|can|be|you|please"
    r"|reach(?:ed)?|contact|call|email)\b)*+",
    re.IGNORECASE,
)


def mask_personal_data(document: Document, career: Career | None = None) -> str:
    """Return a CV's text at the same length with its personal details blanked, or an ad's unchanged.

    Labels, separators and the rest of a sentence that said nothing else go too, so that a CV which
    gives these details leaves the same words as one which does not.
    """
    text = document.text
    if document.kind is not DocumentKind.CV:
        return text
    phones = [*find_phone_spans(text), *_find_phone_field_spans(document)]
    details = _find_spans(compile_detail_pattern(), mask_spans(text, phones, PHONE_PLACEHOLDER))
    names = [
        span
        for name in {document.name, (career and career.name) or ""}
        for span in find_name_spans(text, name)
    ]
    text = _blank_spans(text, [*phones, *_find_spans(EMAIL, text), *details, *names])
    text = _blank_spans(text, _find_home_location(text, document))
    text = _blank_spans(text, _find_unlabelled_demographics(text))
    text = _blank_spans(text, career.identity_spans if career else ())
    pronoun = _ANY_CASE_PRONOUN if text.isupper() else _PRONOUN
    text = _blank_spans(text, [*_find_spans(_SEPARATORS, text), *_find_spans(pronoun, text)])
    partly_masked = (sentence for sentence in _SENTENCE.finditer(text) if _BLANK in sentence[0])
    text = _blank_spans(
        text, (sentence.span() for sentence in partly_masked if _ONLY_FUNCTION_WORDS.fullmatch(sentence[0]))
    )
    return text.replace(_BLANK, " ")


def _blank_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    return mask_spans(text, spans, _BLANK)


def _find_spans(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    return (match.span() for match in pattern.finditer(text))


def _find_phone_field_spans(document: Document) -> Iterator[tuple[int, int]]:
    """Yield the spans of the `phone` field's digits in the text, with any punctuation between them."""
    digits = re.findall(r"\d", str(document.fields.get("phone", "")))
    if 6 <= len(digits) <= 15:
        yield from _find_spans(re.compile(r"[(+]{0,2}" + r"[ .()/–-]{0,3}".join(digits)), document.text)


def _find_home_location(text: str, document: Document) -> Iterator[tuple[int, int]]:
    """Yield the spans of the town in the header."""
    header = extract_cv_header(text, extra_length=text.count(_BLANK, 0, 1000))
    for match in _HOME.finditer(header):
        if match[0].partition(",")[0].lower() not in document.title.lower():
            yield match.span()
    if home := str(document.fields.get("location", "")):
        yield from _find_spans(re.compile(f"{_FIELD_START}{re.escape(home)}{FIELD_END}"), header)


def _find_unlabelled_demographics(text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans of details that only their neighbours identify, as in "Female, 34, German"."""
    header_end = len(extract_cv_header(text))
    follows_details = False
    for line in re.finditer(r"^.{1,300}$", text, re.MULTILINE):
        fields = list(_FIELD.finditer(text, *line.span()))
        in_header = line.end() <= header_end
        among_details = _BLANK in line[0] or (follows_details and in_header)
        unambiguous = UNAMBIGUOUS_IN_HEADER if in_header else UNAMBIGUOUS
        follows_details = not fields
        if among_details or any(unambiguous.fullmatch(field[0]) for field in fields):
            details = [field.span() for field in fields if UNLABELLED.fullmatch(field[0])]
            if len(fields) - len(details) <= 2 and not _ABOUT_LANGUAGES.search(line[0]):
                follows_details = len(details) == len(fields)
                yield from details
