"""Builds an ad's requirements from its clauses, and gives the key ones their shares of the points."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

from more_itertools import map_reduce, unique_everseen

from talentgraph.nlp.judging.criteria import Criterion, is_named_entity
from talentgraph.nlp.judging.vocabulary import split_words
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.results import Requirement
from talentgraph.records import (
    PROFICIENCY_LEVELS,
    ClauseKind,
    Entity,
    EntityEdge,
    Label,
    Mention,
    Need,
    RequirementClause,
)
from talentgraph.text.requirement_words import GENERIC_REQUIREMENT_WORDS
from talentgraph.text.spans import mask_spans

MIN_KEY_COUNT, MAX_KEY_COUNT = 6, 12
KEY_IMPORTANCE = 0.3
PREFERRED_WEIGHT, MUST_WEIGHT = 0.5, 3.0

# A clause that has only these words besides its entities is shown and marked as those entities.
_FILLER_WORDS = frozenset(
    split_words(
        f"{GENERIC_REQUIREMENT_WORDS} we need must should has speak know required preferred essential "
        "desirable plus ideally using working hands solid good fluent fluency hiring looking seeking "
        "professional degree"
    )
)
_SEPARATOR = re.compile(r"[,;/&+]|\b(?:and|or)\b", re.IGNORECASE)
_SECOND_ITEM = re.compile(r", and (?=\w)")
_CONNECTIVE = re.compile(r"\b(?:and|or)\b(?!/)", re.IGNORECASE)
# For an ad without clauses, these rank its entities, together with their mention counts.
_LABEL_IMPORTANCE = {Label.SOFT_SKILL: 0.3, Label.TITLE: 0.5, Label.FIELD_OF_STUDY: 0.4}


@dataclass(frozen=True, slots=True)
class DraftRequirement:
    """A requirement before its share is known."""

    name: str
    criterion: Criterion
    options: tuple[Entity, ...]
    need: Need = Need.REQUIRED
    importance: float = 1.0
    mark: str | None = None
    """`must` or `nice`, if a recruiter chose that."""

    @classmethod
    def from_entities(cls, entities: Sequence[Entity], proficiency: str | None = None) -> Self:
        """Return the requirement that any of `entities` meets."""
        options = tuple(unique_everseen(entities, lambda entity: entity.key))
        name = " or ".join(option.name for option in options)
        return cls(name, Criterion.from_entities(options, proficiency), options)

    @property
    def is_entity_choice(self) -> bool:
        return self.criterion.is_literal and not self.criterion.years

    @property
    def id(self) -> str:
        if self.is_entity_choice:
            return "|".join(option.key for option in self.options)
        return f"clause:{zlib.crc32(self.name.casefold().encode(errors='replace')):08x}"


def draft_requirements(ad: AdFeatures) -> list[DraftRequirement]:
    """Return the requirements of `ad` by descending importance."""
    mentions = ad.mentions
    clauses = [clause for clause in ad.clauses if clause.need is not Need.NOT_NEEDED]
    drafts = [
        draft for clause in clauses for draft in convert_clause_to_requirements(ad.text, clause, mentions)
    ]
    # An entity that a user added has no wording in the ad.
    loose_edges = [edge for edge in ad.edges if not (clauses and any(edge.ends))]
    drafts += map(_draft_from_edges, map_reduce(loose_edges, _get_choice_key).values())
    ranked = list(
        unique_everseen(sorted(drafts, key=lambda draft: -draft.importance), lambda draft: draft.id)
    )
    return _drop_repeats(ranked)


def _drop_repeats(drafts: Sequence[DraftRequirement]) -> list[DraftRequirement]:
    """Drop a clause that has only words of an earlier key one, as a summary or a screening question does."""
    kept, word_sets = [], list[tuple[object, set[str]]]()
    for draft in drafts:
        criterion = draft.criterion
        words = {*split_words(draft.name), *re.findall(r"\d+", draft.name)} - _FILLER_WORDS
        conditions = draft.need, criterion.years, criterion.level, criterion.has_alternatives
        is_repeat = any(
            conditions == each and words <= earlier for each, earlier in word_sets[:MAX_KEY_COUNT]
        )
        if draft.is_entity_choice or not is_repeat:
            kept.append(draft)
            word_sets.append((conditions, words))
    return kept


def _get_choice_key(edge: EntityEdge) -> object:
    """An ad's fields of study are alternatives, and so are its levels."""
    if edge.entity.label in (Label.FIELD_OF_STUDY, Label.EDUCATION_LEVEL):
        return edge.entity.label, edge.need
    return edge.entity.key if edge.choice is None else edge.choice


def _draft_from_edges(edges: Sequence[EntityEdge]) -> DraftRequirement:
    first = edges[0]
    importance = _LABEL_IMPORTANCE.get(first.entity.label, 0.7) * (1 - 0.2 / max(len(first.starts), 1))
    draft = DraftRequirement.from_entities([edge.entity for edge in edges], first.proficiency)
    return replace(draft, need=first.need, importance=importance if any(first.ends) else 1)


def convert_clause_to_requirements(
    text: str, clause: RequirementClause, mentions: Sequence[Mention]
) -> Iterator[DraftRequirement]:
    """Yield the clause as one requirement, or as one for each entity if it only lists names."""
    inside = [mention for mention in mentions if clause.start <= mention.start < clause.end]
    # As one requirement, "Spark, and data modelling for a warehouse" could be met without Spark.
    if (
        inside
        and inside[0].start == clause.start
        and (gap := _SECOND_ITEM.match(text, inside[0].end, clause.end))
    ):
        for start, end in ((clause.start, gap.start()), (gap.end(), clause.end)):
            yield from convert_clause_to_requirements(text, replace(clause, start=start, end=end), inside)
        return
    wording = text[clause.start : clause.end]
    remainder = mask_spans(wording, [(m.start - clause.start, m.end - clause.start) for m in inside])
    connectives = set(_CONNECTIVE.findall(remainder.lower())) or ({"or"} if "/" in remainder else set())
    is_list = (
        len({mention.entity.level is None for mention in inside}) == 1
        and len(connectives) < 2
        and _FILLER_WORDS.issuperset(split_words(remainder))
        # "Plan development in AutoCAD" and "board certification in emergency medicine" are no lists.
        and all(_SEPARATOR.search(text, left.end, right.start) for left, right in pairwise(inside))
        # "Drafting newsletters and e-mails" is one duty, which a CV shows in words of its own.
        and (len(inside) == 1 or "or" in connectives or _are_mostly_names(inside))
    )
    if is_list and not clause.years:
        for group in [inside] if "or" in connectives else [[mention] for mention in inside]:
            draft = DraftRequirement.from_entities(
                [mention.entity for mention in group], group[0].proficiency
            )
            # The alias table lists only the commonest credentials.
            if clause.kind is ClauseKind.CREDENTIAL and len(group) == len(inside):
                draft = replace(draft, criterion=replace(draft.criterion, kind=clause.kind))
            yield replace(draft, need=clause.need, importance=clause.importance)
    else:
        name = " ".join(wording.split()).strip(" .,;:")
        options = tuple(unique_everseen((mention.entity for mention in inside), lambda entity: entity.key))
        is_literal = is_list and (len(options) == 1 or "or" in connectives)
        criterion = replace(Criterion.from_clause(text, clause, inside), is_literal=is_literal)
        yield DraftRequirement(
            name[:1].upper() + name[1:], criterion, options, clause.need, clause.importance
        )


def _are_mostly_names(mentions: Sequence[Mention]) -> bool:
    return 2 * sum(is_named_entity(mention.entity) for mention in mentions) > len(mentions)


def assign_shares(drafts: Sequence[DraftRequirement]) -> list[tuple[Requirement, Criterion]]:
    """Return the requirements by descending share. `drafts` are by descending importance."""
    weights = [_compute_weight(draft, rank) for rank, draft in enumerate(drafts)]
    total = sum(weights)
    pairs = [
        (
            Requirement(
                draft.options,
                draft.need,
                weight / total,
                draft.mark == "must",
                (None, *PROFICIENCY_LEVELS)[draft.criterion.proficiency],
                draft.name,
                draft.id,
                draft.criterion.kind,
                draft.criterion.years,
            ),
            draft.criterion,
        )
        for draft, weight in zip(drafts, weights, strict=True)
    ]
    return sorted(pairs, key=lambda pair: -pair[0].share)


def _compute_weight(draft: DraftRequirement, rank: int) -> float:
    if draft.mark:
        return MUST_WEIGHT if draft.mark == "must" else PREFERRED_WEIGHT
    is_key = rank < (MAX_KEY_COUNT if draft.importance >= KEY_IMPORTANCE else MIN_KEY_COUNT)
    return is_key * max(draft.importance, 0.1) * (PREFERRED_WEIGHT if draft.need is Need.PREFERRED else 1)
