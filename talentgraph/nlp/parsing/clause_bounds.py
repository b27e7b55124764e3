"""Moves the bounds of the ad model's spans to those of phrases, so that a clause reads as a whole."""

import re
from collections.abc import Sequence

from talentgraph.career import TextSpan
from talentgraph.nlp.parsing.dates import YEARS
from talentgraph.text.number_words import NUMBERS_BY_WORD
from talentgraph.text.requirement_words import GENERIC_REQUIREMENT_WORDS

_FUNCTION_WORDS = (
    "an?|the|and|or|of|to|for|in|on|at|with|within|across|as|by|from|through|that|which|who|while|where|when"
    "|is|are|will|would|must|including|such|required|preferred|essential|desirable|desired|needed|necessary"
    "|ideally|preferably|preferable|strongly|throughout|using"
)
_GENERIC_WORDS = "|".join(
    f"{GENERIC_REQUIREMENT_WORDS} proven demonstrated track record ability able skill year "
    "advanced basic deep solid significant outstanding successful skilled expertise background grasp "
    "exposure evidence possess possession hold applicants candidates "
    f"more least minimum both {' '.join(NUMBERS_BY_WORD)}".split()
)
_WORD = re.compile(r"[^\s,;:()]+")
_NON_CONTENT_WORD = re.compile(rf"(?:{_FUNCTION_WORDS}|{_GENERIC_WORDS}|[\d\W]+)\W*", re.IGNORECASE)
_PHRASE_END = re.compile(rf"[,;:()]|\.?\s*$|\s(?:[-–—]|{_FUNCTION_WORDS})\s", re.IGNORECASE)
_PRECEDING_YEARS = re.compile(r"(?:\d[\d+–-]*|\w+) years?['’]? (?:(?:of|in|as) )?(?:an? )?$")
_ARTICLE = re.compile(r"[Aa]n?\s+(?![Ll]evel)")
_LIST_NUMBER = re.compile(r"\s\d\)$")
_TRAILING_CHARS = " \t\n.,;:(-–—/&"
_DANGLING_WORDS = re.compile(rf"(?:,?\s(?:{_FUNCTION_WORDS}|issued|so)){{1,4}}$")


def align_to_phrases(text: str, sentence: TextSpan, spans: Sequence[TextSpan]) -> list[TextSpan]:
    """Extend each span to the end of a phrase, and merge overlaps. Drop one without content or years."""
    aligned: list[TextSpan] = []
    for start, end in spans:
        ends = [match.start() for match in _PHRASE_END.finditer(text, end, sentence[1])]
        default_end = next((each for each in ends if YEARS.search(text[start:each].lower())), start)
        end = next((each for each in ends if _has_content_word(text[start:each])), default_end)
        if years := _PRECEDING_YEARS.search(text, max(sentence[0], start - 30), start):
            start = years.start()
        if aligned and start < aligned[-1][1]:
            aligned[-1] = aligned[-1][0], max(end, aligned[-1][1])
        elif start < end:
            aligned.append((article.end() if (article := _ARTICLE.match(text, start, end)) else start, end))
    return aligned


def trim_clause(wording: str) -> str:
    """Remove trailing punctuation and function words, and unbalanced parentheses."""
    if wording.rfind("(") > wording.rfind(")") and wording.rfind("("):
        wording = wording.rpartition("(")[0]
    if "(" not in wording:
        wording = _LIST_NUMBER.sub("", wording).rstrip(")")
    return _DANGLING_WORDS.sub("", wording.rstrip(_TRAILING_CHARS)).rstrip(_TRAILING_CHARS)


def _has_content_word(wording: str) -> bool:
    return not all(map(_NON_CONTENT_WORD.fullmatch, _WORD.findall(wording)))
