"""Resolves the scope of the requirement cues in one sentence of an ad.

The sentence is split into clauses. Within a clause, a cue's scope is the list that it is attached to.
"""

import re
from bisect import bisect_left
from itertools import pairwise

from talentgraph.nlp.parsing.cues import (
    KNOWLEDGE_NOUN,
    RequirementCue,
    find_requirement_cues,
    infer_need_from_absence_clause,
)
from talentgraph.nlp.parsing.sentence_frames import MENTION_PLACEHOLDER
from talentgraph.records import Need

_CLAUSE = re.compile(
    r"[;|]|(?<=[?!]) |\b(?:but(?! not limited)|though|although|however|whereas|while|whilst|yet)\b"
)
_BRACKET = re.compile(r"\(([^()]*)\)")
_CONJUNCTION = re.compile(r", (?:(?:and|with|plus|as well as) )?| (?:and|with|plus|as well as|-) ")
_LIST_END = re.compile(r"\b(?:or|and|nor|etc)\b|&")
_KNOWLEDGE_NOUN = re.compile(KNOWLEDGE_NOUN)
_SUBJECT = re.compile(r"\b(?:you|years?|looking for)\b")
_FILLER = re.compile(
    r"(?:\W|\b(?:but|though|although|however|while|yet|and|it|its|s|that|this|they|these|which|is|are|be"
    r"|would|will|could|can|does|do|also|still|very|\w+ly|an?|some|any|prior|considered|seen|as|we|you|ll|d"
    rf"|having|knowing|{KNOWLEDGE_NOUN})\b)*+"
)
_ANAPHORA = re.compile(r"(?:(?: \w+){0,3} (?:it|them|this|these|that|too))?\W*")
_WAIVER_END = re.compile(
    r"[,:] (?:just|only|we|you|as|so|it)\b| - | (?:as long as|because|if|to|and (?:we|you)) |(?: [^ §]++){7}"
)
_PARENTHETICAL_END = re.compile(
    r", (?:and|plus|with|as well as|along with)\b| - | (?:and|plus) (?:\S+ ){0,3}years"
)


def resolve_stated_needs(frame: str) -> list[Need | None]:
    """Return the need of each `§` in `frame`, or `None` for one that is in the scope of no cue."""
    resolver = _ScopeResolver(
        [placeholder.start() for placeholder in re.finditer(MENTION_PLACEHOLDER, frame)]
    )
    # Brackets with a mention of their own are resolved separately, and override the enclosing sentence.
    parentheticals = [
        parenthetical
        for parenthetical in _BRACKET.finditer(frame)
        if MENTION_PLACEHOLDER in parenthetical[1] or parenthetical[1].count(" ") > 4
    ]
    outer = frame
    for parenthetical in parentheticals:
        outer = (
            outer[: parenthetical.start()]
            + re.sub(f"[^{MENTION_PLACEHOLDER}]", " ", parenthetical[0])
            + outer[parenthetical.end() :]
        )
    resolver.assign_needs_in_range(outer, 0, len(frame))
    for parenthetical in parentheticals:
        resolver.assign_needs_in_range(frame, *parenthetical.span(1))
    return resolver.needs


class _ScopeResolver:
    def __init__(self, mention_offsets: list[int]) -> None:
        self.mention_offsets = mention_offsets
        self.needs: list[Need | None] = [None] * len(mention_offsets)
        self.last_scope = range(0)
        """The indexes of the mentions in the latest scope."""

    def assign_needs_in_range(self, frame: str, start: int, end: int) -> None:
        self.last_scope = range(0)
        boundaries = [start, *(separator.start() for separator in _CLAUSE.finditer(frame, start, end)), end]
        for left, right in pairwise(boundaries):
            cues = list(find_requirement_cues(frame, left, right))
            if MENTION_PLACEHOLDER in frame[left:right]:
                implied_need = infer_need_from_absence_clause(frame[left:right])
                self._assign_need_to_scope(left, right, implied_need)
                if implied_need:
                    cues = [
                        cue for cue in cues if cue.need is Need.PREFERRED and implied_need is Need.REQUIRED
                    ]
            self._apply_clause_cues(frame, left, right, cues)

    def _apply_clause_cues(self, frame: str, left: int, right: int, cues: list[RequirementCue]) -> None:
        min_offset = left
        for index, cue in enumerate(cues):
            max_offset = cues[index + 1].start if index + 1 < len(cues) else right
            leading_cue = cues[index - 1] if index and cues[index - 1].precedes_scope else None
            before, after = (
                MENTION_PLACEHOLDER in frame[min_offset : cue.start],
                MENTION_PLACEHOLDER in frame[cue.end : max_offset],
            )
            if after and (cue.precedes_scope or not before):
                self._assign_need_to_scope(cue.end, _find_scope_end(frame, cue, left, max_offset), cue.need)
            elif not before:
                if (
                    not leading_cue
                    and MENTION_PLACEHOLDER not in frame[cue.end : right]
                    and _is_only_filler(frame[min_offset : cue.start])
                ):
                    self._apply_cue_to_last_scope(cue)
                continue
            elif cue.precedes_scope and not _ANAPHORA.fullmatch(frame, cue.end, max_offset):
                continue  # It governs words that are no mention.
            elif _has_untagged_subject(frame[min_offset : cue.start], has_leading_cue=bool(leading_cue)):
                pass
            elif not (leading_cue and _completes_leading_cue(frame, min_offset, leading_cue, cue)):
                self._assign_need_to_scope(
                    _find_scope_start(frame, min_offset, cue.start, has_leading_cue=bool(leading_cue)),
                    cue.start,
                    cue.need,
                )
            min_offset = cue.end

    def _assign_need_to_scope(self, start: int, end: int, need: Need | None) -> None:
        self.last_scope = range(
            bisect_left(self.mention_offsets, start), bisect_left(self.mention_offsets, end)
        )
        if need:
            self.needs[self.last_scope.start : self.last_scope.stop] = [need] * len(self.last_scope)

    def _apply_cue_to_last_scope(self, cue: RequirementCue) -> None:
        """Apply a cue that has no mention of its own, as in "not required, but helpful"."""
        for index in self.last_scope:
            stated_need = self.needs[index]
            keeps_need = cue.precedes_scope or (stated_need is Need.PREFERRED and cue.need is Need.NOT_NEEDED)
            self.needs[index] = stated_need if stated_need and keeps_need else cue.need


def _is_only_filler(words: str) -> bool:
    """Return whether the `words` before a cue name nothing, so that it refers to the last scope."""
    return _FILLER.fullmatch(words) is not None


def _has_untagged_subject(words: str, *, has_leading_cue: bool) -> bool:
    """In "Python, cloud preferred" the cue is about a word that the tagger has not marked."""
    listed, _, tail = words.rpartition(MENTION_PLACEHOLDER)
    _, conjunction, subject = tail.rpartition("," if "," in tail or not has_leading_cue else " and ")
    return (
        bool(conjunction)
        and "," not in listed
        and not (_is_only_filler(subject) or _LIST_END.search(subject))
    )


def _completes_leading_cue(
    frame: str, min_offset: int, leading_cue: RequirementCue, cue: RequirementCue
) -> bool:
    """In "no Java needed" the second cue only finishes the first."""
    if (leading_cue.need, cue.need) != (Need.NOT_NEEDED, Need.REQUIRED):
        return False
    return _find_scope_start(frame, min_offset, cue.start, has_leading_cue=False) == min_offset


def _find_scope_end(frame: str, cue: RequirementCue, left: int, max_offset: int) -> int:
    """Return the end of the scope of `cue`. That of "cloud, ideally AWS, and Python" precedes "and"."""
    if cue.need is Need.NOT_NEEDED:
        stop = _WAIVER_END
    elif cue.need is Need.PREFERRED and (
        MENTION_PLACEHOLDER in frame[left : cue.start] or "," in frame[left : cue.start]
    ):
        stop = _PARENTHETICAL_END
    else:
        return max_offset
    match = stop.search(frame, frame.find(MENTION_PLACEHOLDER, cue.end, max_offset), max_offset)
    return match.start() if match else max_offset


def _find_scope_start(frame: str, min_offset: int, end: int, *, has_leading_cue: bool) -> int:
    """Return the start of the scope of the trailing cue at the offset `end`."""
    first, last = (
        frame.find(MENTION_PLACEHOLDER, min_offset, end),
        frame.rfind(MENTION_PLACEHOLDER, min_offset, end),
    )
    conjunctions = list(_CONJUNCTION.finditer(frame, first, last))
    commas = [
        conjunction for conjunction in conjunctions if conjunction[0][0] == "," or conjunction[0] == " - "
    ]
    for conjunction in reversed(commas):
        # ", and" closes a list only after three items; after one it starts a new statement.
        if conjunction[0] in (", with ", ", plus ", " - ") or (
            conjunction[0] == ", and " and (has_leading_cue or len(commas) == 1)
        ):
            return conjunction.end()
    if commas:
        head, tail = frame[min_offset : commas[-1].start()], frame[commas[-1].start() : end]
        is_bare_list = len(commas) > 1 and not _SUBJECT.search(frame, min_offset, first) and tail[-1] != "("
        starts_new_statement = (
            len(commas) == 1 and _KNOWLEDGE_NOUN.search(head) and _KNOWLEDGE_NOUN.search(tail)
        )
        if has_leading_cue or starts_new_statement or not (is_bare_list or _LIST_END.search(tail)):
            return commas[-1].end()
    elif conjunctions and (has_leading_cue or re.search(r"\byou\b", frame[min_offset:first])):
        ands = [conjunction for conjunction in conjunctions if conjunction[0] == " and "] or conjunctions
        is_plural = " are " in frame[last : end + 4] and len(ands) > 1
        return ands[-2 if is_plural else -1].end()
    return min_offset
