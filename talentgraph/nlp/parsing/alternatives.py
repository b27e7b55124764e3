"""Alternatives: mentions of which any one meets the requirement, as in "Python or R"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from talentgraph.nlp.parsing.sentence_frames import MENTION_PLACEHOLDER, FramedSentence
from talentgraph.records import Label, Mention

_WORDS = (
    r"(?:(?!(?:and|or|with|to|for|is|are|such|like|including|required|preferred|years?|but)\b)[\w'.+#-]++ ?+)"
)
_TAIL = rf" ?\)?(?:\([^()]{{0,30}}\))? ?{_WORDS}{{0,2}}?"
_OR = re.compile(
    rf"{_TAIL}(?:, {_WORDS}{{1,3}}){{0,3}},? ?\(?\b(?:and ?/ ?or|or)\b,? ?(?:failing that, "
    rf"|alternatively,? )?(?:experience (?:with|in) |with )?{_WORDS}{{0,3}}"
)
_COMMA = re.compile(rf"{_TAIL}(?:, {_WORDS}{{1,2}}){{0,3}}(?:, | ?/ ?)(?:an? |the )?")
_AND = re.compile(rf"{_TAIL}(?:, {_WORDS}{{1,2}}){{0,3}},? ?(?:and|&) (?:an? |the )?")
_ALIAS = re.compile(r" ?\( ?")
_EXAMPLES = r"(?:such as|(?<!would )(?<!'d )like|e\.? ?g\.?|for example|for instance)[,:]? ?(?:an? |the )?"
_ANY_OF = re.compile(
    rf"\b(?:{_EXAMPLES}|(?:one or more|at least one|one of|any of|any one)\b[^,;§]{{0,50}})"
    r"(?:[\w.+#-]+, ){0,2}$"
)
_CATEGORY_BEFORE_EXAMPLES = re.compile(rf" ?{_WORDS}{{0,2}},? ?\(?{_EXAMPLES}")
_OPEN_END = re.compile(rf"{_TAIL}(?:, {_WORDS}{{1,3}}){{0,3}},? ?(?:and/)?or (?!more|higher|above)")
_LIST_OF_OPTIONS = re.compile(
    r"\b(?:one or more|at least one|one|any|either) of(?: the following| these)?[\w ]{0,30}:$"
)
_EDUCATION_ALTERNATIVE = re.compile(
    r"(?:;\s+or|\bOR|\bor,?(?=\s+\(?\d[.)]|\s*\n))\s|\bor\s+(?:an?\s+)?(?:[\w-]+\s+)?$|^\s*/\s*$"
)
_INTERCHANGEABLE_LABELS = frozenset({Label.TECHNICAL_SKILL, Label.FIELD_OF_STUDY})


def find_alternatives(
    text: str, sentences: Sequence[FramedSentence], mentions: Sequence[Mention]
) -> list[list[int]]:
    """Return disjoint groups of indexes into `mentions`."""
    groups = [
        group
        for sentence in sentences
        if len(sentence.mentions) > 1
        for group in _find_inline_alternatives(sentence, mentions)
    ]
    groups += _find_bulleted_alternatives(sentences)
    groups += _find_education_alternatives(text, mentions)
    groups_by_index: dict[int, list[int]] = {}
    for group in groups:
        joined = next((groups_by_index[index] for index in group if index in groups_by_index), [])
        for index in group:
            if index not in groups_by_index:
                groups_by_index[index] = joined
                joined.append(index)
    return [group for index, group in sorted(groups_by_index.items()) if index == group[0]]


def _find_inline_alternatives(sentence: FramedSentence, mentions: Sequence[Mention]) -> Iterator[list[int]]:
    gaps = sentence.frame.split(MENTION_PLACEHOLDER)
    labels = [mentions[index].entity.label for index in sentence.mentions]
    first = 0
    while first < len(labels):
        has_examples = _ANY_OF.search(gaps[first][-90:]) is not None
        last = last_option = first
        while last + 1 < len(labels) and len(gap := gaps[last + 1]) < 80:
            pair = {labels[last], labels[last + 1]}
            have_same_type = len(pair) == 1 or pair == _INTERCHANGEABLE_LABELS
            if _OR.fullmatch(gap) and (
                have_same_type or (gap.strip() in ("or", "or a") and Label.FIELD_OF_STUDY not in pair)
            ):
                last_option = last + 1
            elif _ALIAS.fullmatch(gap) and gaps[last + 2].startswith(")"):
                last_option += last_option == last > first
            elif not have_same_type or not (
                _COMMA.fullmatch(gap) or (has_examples and ")" not in gap and _AND.fullmatch(gap))
            ):
                break
            elif "," in gap and (gap.startswith(")") if has_examples else last_option > first):
                break  # In "Python or R, SQL" the alternatives have ended.
            last += 1
        if has_examples or _OPEN_END.match(gaps[last + 1][:80]):
            last_option = last
        # "Cloud platforms such as AWS" is one requirement, and AWS meets it.
        has_category = (
            first > 0
            and has_examples
            and len(gaps[first]) < 80
            and _CATEGORY_BEFORE_EXAMPLES.fullmatch(gaps[first])
        )
        group = sentence.mentions[first - bool(has_category) : last_option + 1]
        if len(group) > 1:
            yield list(group)
        first = last + 1


def _find_bulleted_alternatives(sentences: Sequence[FramedSentence]) -> Iterator[list[int]]:
    """Yield the mention indexes of the short items under "one of the following:"."""
    group: list[int] | None = None
    for sentence in sentences:
        if group is not None and sentence.is_item and sentence.frame.count(" ") < 3:
            group += sentence.mentions
            continue
        if group:
            yield group
        group = [] if sentence.frame.endswith(":") and _LIST_OF_OPTIONS.search(sentence.frame) else None
    if group:
        yield group


def _find_education_alternatives(text: str, mentions: Sequence[Mention]) -> Iterator[list[int]]:
    """Yield the pairs of alternative levels, as in "a BSc and four years; or an MSc and two"."""
    levels = [
        index for index, mention in enumerate(mentions) if mention.entity.label is Label.EDUCATION_LEVEL
    ]
    for first, second in pairwise(levels):
        between = text[mentions[first].end : mentions[second].start]
        if (
            len(between) < 1500
            and mentions[first].need is mentions[second].need
            and _EDUCATION_ALTERNATIVE.search(between)
        ):
            yield [first, second]
