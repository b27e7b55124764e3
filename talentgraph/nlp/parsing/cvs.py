"""Finds the negated mentions of a CV, and the years of experience that it states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from talentgraph.facts import Facts
from talentgraph.nlp.parsing.cues import KNOWLEDGE_NOUN
from talentgraph.nlp.parsing.dates import YEARS, parse_year_count
from talentgraph.nlp.parsing.sentence_frames import MENTION_PLACEHOLDER, FramedSentence, build_sentence_frames
from talentgraph.records import Document, Extraction, Mention, Need

_FILLER = (
    r"(?:(?:an?|any|the|my|either|much|yet|ever|really|actually|prior|previous|formal|direct|real"
    r"|commercial|professional|practical|hands-on|work|working|production|valid|current|very) )"
)
_DENIAL = re.compile(
    r"\b(?:(?:no|zero|without|lack(?:s|ing)?(?: of)?|not (?:yet )?(?:have|had|got)"
    rf"|never had) {_FILLER}*{KNOWLEDGE_NOUN}(?: (?:yet|at all|whatsoever))?(?: (?:with|in|of|on|as|to"
    rf"|\w+ing(?: with| in)?))?:?|(?:not|never|yet to) {_FILLER}*(?:been (?=an? ))?(?:(?:use|used|work"
    r"|worked|written|write|learn|learned|learnt|touched|done|studied|programmed|coded|tried|speak|spoken"
    r"|know|hold|held|have|had|obtained|completed?|finish(?:ed)?|earned|passed|operated"
    r"|(?:been )?(?:familiar|experienced|proficient|fluent|trained|certified|qualified|skilled|licensed))"
    rf"(?: (?:with|in|on|as):?)?)|unfamiliar with|(?:am|'m|but) not(?: in| with)?|neither) {_FILLER}*$"
    r"|(?:^|, |[(])not (?:an? )?$"
)
_BARE_DENIAL = re.compile(rf"\b(?:no|zero|lack(?:s|ing)?) {_FILLER}*$")
_BARE_END = re.compile(rf" (?:{KNOWLEDGE_NOUN}|yet|so far)\b|\W*$|,| (?:or|nor|but|and)\b| ?[/)]")
_DENIED_AFTER = re.compile(
    rf"(?: {KNOWLEDGE_NOUN})? ?[-:(] ?(?:none|no(?: {_FILLER}*{KNOWLEDGE_NOUN})?"
    r"|never(?: used)?(?: it)?|not yet|not (?:completed|finished|held)"
    r"|did not (?:finish|complete|graduate)|incomplete|unfinished)(?: yet)? ?(?:$|[.,;)])"
    r"| (?:is|are) (?:not (?:one of my|among my|something i)|something i(?: have|'ve| do) (?:not|never))"
)
_THIRD_PARTY_SUBJECT = re.compile(
    r"\b(?:not|who|that|which|(?:\w+[^s\W]s|staff|people|children|those|team) (?:with|having)) (?:\w+ )?$"
)
_PAST_DENIAL = re.compile(
    r"\b(?:before \w|until|since \d|prior to|at first|initially|started|began|joined"
    r"|(?<!have )(?<!'ve )had n[oe])"
)
_LIST_SEPARATOR = re.compile(r"(?: \w+)??(?:,|,? (?:or|nor|and)| ?/) ?(?:(?:with|in|an?|any) )?")
_CLAUSE_END = re.compile(r"[;,]| but ")
_AFFIRMED = re.compile(r" (?:only|is|are|daily|instead|expert)\b| ?[(:]")
_NEGATION_PREFILTER = re.compile(r"\b(?:no|not|none|never|neither|zero|without|lack|yet|unf|incomplete)")
_MAX_YEARS = 60


def parse_cv(document: Document, mentions: Sequence[Mention]) -> Extraction:
    sentences = build_sentence_frames(document.text, mentions)
    annotated = list(mentions)
    for sentence in sentences:
        if sentence.mentions and _NEGATION_PREFILTER.search(sentence.frame):
            for index in _find_negated_mentions(sentence):
                annotated[index] = replace(annotated[index], need=Need.NOT_NEEDED)
    return Extraction(document, tuple(annotated), Facts(years=_find_stated_experience_years(sentences)))


def _find_negated_mentions(sentence: FramedSentence) -> Iterator[int]:
    """A denial covers the list that follows it. "No payroll errors" denies nothing."""
    gaps = sentence.frame.split(MENTION_PLACEHOLDER)
    is_denied = False
    coordinated_indexes: list[int] = []
    for index, gap, after in zip(sentence.mentions, gaps, gaps[1:], strict=False):
        before = gap[-100:]
        cue = _DENIAL.search(before) or (_BARE_END.match(after) and _BARE_DENIAL.search(before))
        if cue:
            # "I had never used Java before this job" and "not used since 2019" say that it was used.
            nearby = _CLAUSE_END.split(before[: cue.start()])[-1] + cue[0] + _CLAUSE_END.split(after)[0]
            is_denied = not (
                _THIRD_PARTY_SUBJECT.search(before[: cue.start()]) or _PAST_DENIAL.search(nearby)
            )
        else:
            is_denied = is_denied and bool(_LIST_SEPARATOR.fullmatch(before)) and not _AFFIRMED.match(after)
        coordinated_indexes = [*coordinated_indexes, index] if before in (" and ", " or ", "/") else [index]
        if is_denied:
            yield index
        elif _DENIED_AFTER.match(after):
            yield from coordinated_indexes


def _find_stated_experience_years(sentences: Sequence[FramedSentence]) -> float | None:
    """Return the maximum over statements such as "eight years of experience"."""
    stated = (
        parse_year_count(match)
        for sentence in sentences
        if "year" in sentence.frame or "yr" in sentence.frame
        for match in YEARS.finditer(sentence.frame)
        if re.match(
            r"'?s? (?!old|of age)(?:(?:[\w§-]+ ){0,4}experience|(?:as an?|in|of) (?:\w+ )?§)",
            sentence.frame[match.end() :],
        )
    )
    return max((years for years in stated if years <= _MAX_YEARS), default=None)
