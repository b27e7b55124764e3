"""Filters the structure model's qualifiers, whose precision is too low to use them all."""

import re
from collections.abc import Iterator, Sequence

from talentgraph.career import Qualifier
from talentgraph.nlp.structure.labels import StructureSpan

_PERSON = r"(?:\w{3,}(?:er|or|ist|ian|ant)s?|\w*(?:nurse|wife|husband|friend|son|chef|crew|lead|partner)s?)\b"
# A false qualifier removes a skill that the person has, so it needs a cue in its clause or the line above.
_QUALIFIER_CUES = {
    value: re.compile(rf"\b(?:{cues})", re.IGNORECASE)
    for value, cues in {
        "denied": r"no\b|not\b|non|never|neither|nor\b|nil|zero|without|lack|yet|cannot|unfam|\w+n['’]t",
        "aspired": r"learn(?!ed|t)|like to|hop[ei]|plan|goal|want|wish|interest|seek|aim|look|keen|eager|next"
        r"|intend|aspir|objective|would|will|future|curious|explor|to do",
        "third_party": r"(?:\w+ed|done|run|written|built|held|led|made) by\b|whose|who (?!(?:gets|has|is))"
        r"|teams?\b|colleague|their|his\b|her\b|others\b|staff\b|refere|report\w* (?:directly )?to\b"
        r"|assist(?!ant)|support|under\b|alongside|(?:partner|work|liais|collaborat)\w* (?:\w+ )?with"
        rf"|(?:our|my) (?:\w+ ){{0,2}}{_PERSON}",
        "basic": r"basic|begin|novice|element|limit|little|bit\b|some|intro|rudim|minim|slight|passing"
        r"|only|just|brief|once|few|dabbl|tri(?:ed|al)|play|tinker|expos|famil|notion|tutorial|course"
        r"|workshop|school|learn|start|entry|theor|concept|superfic|weak|aware|a[12]\b|[12]/\d",
    }.items()
}
_CLAUSE_END = re.compile(r"[.;] |\b(?:but|and I)\b")
_PREDICATE = re.compile(r" ?[-–—:(,]| (?:is|are|was|were)\b")
# Clauses that have a cue and still claim the mention, which is `§`.
_CLAIMS = {
    "denied": re.compile(
        r"\b(?:not|never) (?:only|miss|fail|los[et]|unfam|\w+ without)|\b(?:who|started|began|joined)\b.*§"
        r"|§.*\b(?:before \w|since \d|until)",
        re.IGNORECASE,
    ),
    "third_party": re.compile(r"\bas (?:an? |the )?§", re.IGNORECASE),
}
_MAX_CUE_DISTANCE_CHARS = 120
_MIN_THIRD_PARTY_CONFIDENCE = 0.7


def select_qualifier_spans(text: str, spans: Sequence[StructureSpan]) -> Iterator[Qualifier]:
    for span in spans:
        lines_before = text[max(span.start - _MAX_CUE_DISTANCE_CHARS, 0) : span.start].split("\n")[-2:]
        line_after = text[span.end : span.end + _MAX_CUE_DISTANCE_CHARS].partition("\n")[0]
        before = _CLAUSE_END.split(" ".join(lines_before))[-1]
        after = _CLAUSE_END.split(line_after)[0]
        value = str(span.value)
        is_cue_after = value == "basic" or _PREDICATE.match(after)
        # "Our lawyer" has its cue in the mention.
        mention = text[span.start : span.end] if value == "third_party" else ""
        has_cue = _QUALIFIER_CUES[value].search(f"{before}{mention} {after if is_cue_after else ''}")
        is_confident = value != "third_party" or span.confidence >= _MIN_THIRD_PARTY_CONFIDENCE
        if has_cue and is_confident and not (value in _CLAIMS and _CLAIMS[value].search(f"{before}§{after}")):
            yield Qualifier(span.start, span.end, value)
