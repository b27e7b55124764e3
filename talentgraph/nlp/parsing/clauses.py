"""An ad's requirement clauses: the items of a short typed list, and elsewhere the ad model's spans."""

import re
from collections.abc import Sequence
from dataclasses import replace

from more_itertools import flatten, split_before

from talentgraph.career import TextSpan
from talentgraph.nlp.parsing.ad_headings import NON_REQUIREMENT_SECTIONS, SECTION_NEEDS, AdSection
from talentgraph.nlp.parsing.clause_bounds import align_to_phrases, trim_clause
from talentgraph.nlp.parsing.cue_scope import resolve_stated_needs
from talentgraph.nlp.parsing.dates import YEARS, parse_year_count
from talentgraph.nlp.parsing.sentence_frames import MENTION_PLACEHOLDER, FramedSentence, normalize_frame_text
from talentgraph.nlp.structure.ad_parser import AdPrediction, predict_ad_structure
from talentgraph.records import ClauseKind, Label, Mention, Need, RequirementClause

_ClassifiedSentence = tuple[FramedSentence, AdSection]

REQUIREMENT_PREFIX = "Requirements\n- "
"""Makes an ad of a single requirement."""
# An ad of at most this length is a recruiter's own list, in which every item counts.
_MAX_TYPED_CHARS = 600
_MIN_TYPED_IMPORTANCE = 0.5
_MAX_INLINE_ITEM_WORDS = 10
_MIN_IMPORTANCE = 0.05
_MAX_YEARS = 50
_INLINE_SEPARATOR = re.compile(r"(?:[,;]\s*(?:and |& )?| and )(?![^()]*\))")
_ABOUT_CANDIDATE = re.compile(r"(?:\w+ )?experience\b|you\b", re.IGNORECASE)
_NOT_EXPERIENCE = re.compile(r" ?(?:old|of age|ago|in a row|running(?! \w)|of (?:college|study|high school))")
_ONE_UNIT = re.compile(r"(?:(?:at least |over )?a )?(year|decade)(?:'s| or more)? (?:of|in|as|with|exp)")
_CREDENTIAL_HEADING = re.compile(r"(?:(?:licen[cs]\w++|certifica\w++|registrations?|and)\W*+){2,}", re.I)
_AFTER_HIRE = re.compile(
    r"\b(?:(?:able|ability|willing(?:ness)?)\sto\s(?:obtain|acquire|earn|get)"
    r"|within\s(?!(?:the\s)?(?:last|past|previous))(?:\S+\s){1,4}(?:day|week|month|year)s?\b)",
    re.IGNORECASE,
)
_NEXT_ITEM = re.compile(r";|,(?! or )| and ")
_NOT_A_MINIMUM = re.compile(
    r"(?:within|last|past|next|first|up to|than(?<!more than)(?<!no less than)|every|after"
    r"|maximum(?: of)?) (?:the )?$"
)


def parse_requirement(text: str) -> RequirementClause:
    """Return all of `text` as one required clause, such as a recruiter's "5+ years of Python".

    Its offsets are those after `REQUIREMENT_PREFIX`.
    """
    start, end = len(REQUIREMENT_PREFIX), len(REQUIREMENT_PREFIX + text)
    clause = predict_ad_structure(REQUIREMENT_PREFIX + text).classify_clause(start, end)
    return RequirementClause(start, end, clause.kind, years=_parse_minimum_years(text))


def find_clauses(
    prediction: AdPrediction, classified: Sequence[_ClassifiedSentence], mentions: Sequence[Mention]
) -> list[RequirementClause]:
    """Return the clauses in text order."""
    text, clauses = prediction.text, []
    is_typed, list_section = len(text) <= _MAX_TYPED_CHARS, AdSection.OPEN
    for line in split_before(classified, lambda pair: pair[0].opens_line or pair[0].is_item):
        first, section = line[0]
        if not first.is_item:
            list_section = section
        if is_typed and first.is_item and list_section not in NON_REQUIREMENT_SECTIONS:
            items = [(first.start, line[-1][0].end)]
        else:
            items = _split_inline_items(text, first, mentions) if is_typed and len(classified) == 1 else []
        clauses += [_build_clause(prediction, item, line[0], mentions) for item in items]
        for sentence, section in [] if items else line:
            bounds = sentence.start, sentence.end
            ranges = align_to_phrases(text, bounds, prediction.find_clause_ranges(*bounds))
            # In a long ad, the model finds requirements that the section rules miss.
            is_doubtful = is_typed and section in NON_REQUIREMENT_SECTIONS
            if is_typed and not is_doubtful and not ranges and _asks_for_years(sentence.text):
                ranges = [bounds]
            found = (_build_clause(prediction, span, (sentence, section), mentions) for span in ranges)
            clauses += [each for each in found if not is_doubtful or each.kind is ClauseKind.CREDENTIAL]
    if is_typed:
        clauses += _build_clauses_for_uncovered_mentions(prediction, clauses, mentions)
        clauses = [
            replace(clause, importance=max(clause.importance, _MIN_TYPED_IMPORTANCE)) for clause in clauses
        ]
    return [
        clause
        for clause in sorted(clauses, key=lambda clause: clause.start)
        if clause.importance >= _MIN_IMPORTANCE
        and any(map(str.isalnum, text[clause.start : clause.end]))
        and not _CREDENTIAL_HEADING.fullmatch(text, clause.start, clause.end)
        and (is_typed or not _is_stray_word(text, clause, mentions))
    ]


def _is_stray_word(text: str, clause: RequirementClause, mentions: Sequence[Mention]) -> bool:
    """Return whether `clause` is one word, such as "recognized", that names no entity or language."""
    is_tagged = any(clause.start <= mention.start < clause.end for mention in mentions)
    is_one_word = text[clause.start : clause.end].isalpha()
    return is_one_word and not is_tagged and clause.kind is not ClauseKind.LANGUAGE


def _build_clauses_for_uncovered_mentions(
    prediction: AdPrediction, clauses: Sequence[RequirementClause], mentions: Sequence[Mention]
) -> list[RequirementClause]:
    """Return a clause for each mention below the first line that is asked for, and not in `clauses`."""
    return [
        replace(prediction.classify_clause(mention.start, mention.end), need=mention.need)
        for mention in mentions
        if mention.need is not Need.NOT_NEEDED
        and mention.entity.label is not Label.TITLE
        and mention.start > prediction.text.find("\n")
        and not prediction.is_boilerplate(mention.start, mention.end)
        and not any(clause.start < mention.end and mention.start < clause.end for clause in clauses)
    ]


def _build_clause(
    prediction: AdPrediction,
    offsets: TextSpan,
    classified: _ClassifiedSentence,
    mentions: Sequence[Mention],
) -> RequirementClause:
    start, (sentence, section) = offsets[0], classified
    wording = trim_clause(prediction.text[slice(*offsets)])
    clause = prediction.classify_clause(start, start + len(wording))
    need = _resolve_stated_need(clause, sentence, mentions) or SECTION_NEEDS.get(section, Need.REQUIRED)
    if need is Need.REQUIRED and _is_obtainable_after_hire(clause, sentence):
        need = Need.PREFERRED
    return replace(clause, need=need, years=_parse_minimum_years(wording))


def _is_obtainable_after_hire(clause: RequirementClause, sentence: FramedSentence) -> bool:
    """Return whether `clause` is a credential with a cue at the sentence's start, or before the next item."""
    start, end = clause.start - sentence.start, clause.end - sentence.start
    next_item = _NEXT_ITEM.search(sentence.text, end)
    return clause.kind is ClauseKind.CREDENTIAL and bool(
        _AFTER_HIRE.match(sentence.text)
        or _AFTER_HIRE.search(sentence.text[: next_item and next_item.start()], start)
    )


def _resolve_stated_need(
    clause: RequirementClause, sentence: FramedSentence, mentions: Sequence[Mention]
) -> Need | None:
    """Return the need that the cues of `sentence` give to the first mention of `clause`, or to its start."""
    for index, need in zip(sentence.mentions, resolve_stated_needs(sentence.frame), strict=False):
        if clause.start <= mentions[index].start < clause.end:
            return need
    before, after = (
        sentence.text[: clause.start - sentence.start],
        sentence.text[clause.start - sentence.start :],
    )
    frame = normalize_frame_text(f"{before}{MENTION_PLACEHOLDER} {after}")
    return resolve_stated_needs(frame)[0]


def _split_inline_items(text: str, sentence: FramedSentence, mentions: Sequence[Mention]) -> list[TextSpan]:
    """Return the items of "Data engineer: Python, SQL and Airflow", or nothing if `sentence` is prose."""
    label, colon, _ = sentence.text.partition(": ")
    start = sentence.start + len(label + colon) * bool(colon)
    separators = [
        separator.span()
        for separator in _INLINE_SEPARATOR.finditer(text, start, sentence.end)
        if not any(
            mention.start < separator.end() and separator.start() < mention.end for mention in mentions
        )
    ]
    offsets = [start, *flatten(separators), sentence.end]
    items = list(zip(offsets[::2], offsets[1::2], strict=True))
    is_list = colon or ("," in label and not label.endswith("."))
    is_short = all(text.count(" ", *item) < _MAX_INLINE_ITEM_WORDS for item in items)
    return items if is_list and is_short else []


def _asks_for_years(sentence: str) -> bool:
    return bool(_parse_minimum_years(sentence) and _ABOUT_CANDIDATE.match(sentence))


def _parse_minimum_years(wording: str) -> float | None:
    wording = normalize_frame_text(wording)
    if unit := _ONE_UNIT.match(wording):
        return 10 if unit[1] == "decade" else 1
    for match in YEARS.finditer(wording):
        is_other_duration = _NOT_EXPERIENCE.match(wording, match.end()) or _NOT_A_MINIMUM.search(
            wording[: match.start()]
        )
        if not is_other_duration and 0 < (years := parse_year_count(match)) <= _MAX_YEARS:
            return years
    return None
