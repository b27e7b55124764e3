"""Builds a `MatchQuery` from an ad and a recruiter's preferences."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from talentgraph.career import infer_seniority, strip_superior_from_title
from talentgraph.errors import InputError
from talentgraph.graph.store import Store, load_query
from talentgraph.nlp.encoders.phrase import PHRASE_DIMENSIONS, PhraseEncoder
from talentgraph.nlp.encoders.profile import compute_profile_vector
from talentgraph.nlp.grouping.specializations import list_implied_entities
from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.judge import Judge, PreparedCriteria
from talentgraph.nlp.judging.record import CvBatch, MatchRecord
from talentgraph.nlp.judging.similarity import AdContent
from talentgraph.nlp.judging.topic import build_ad_topic
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.requirements import MAX_KEY_COUNT, DraftRequirement, assign_shares
from talentgraph.queries.matching.scoring import DEDUCTIONS, DEFAULT_WEIGHTS, SENIORITY_RANKS, MatchQuery
from talentgraph.records import ClauseKind
from talentgraph.vectors import normalize_vectors

EXAMPLES_WEIGHT = 35
_OPENING_CHARS = 600
# The years that an ad without a stated seniority asks of a junior, at most, and of a senior, at least.
_MAX_JUNIOR_YEARS, _MIN_SENIOR_YEARS = 1, 6
# An ad that is typed as one paragraph has no title of its own: "HR Manager for a distribution company".
_OPENING_WORDS = re.compile(r"^(?:(?! (?:for|to|at|with|who|in) )[^.,:;(\n]){0,60}")


def build_match_query(
    judge: Judge,
    ad: AdFeatures,
    drafts: Sequence[DraftRequirement],
    narrower_keys: Mapping[str, Sequence[str]],
    weights: Mapping[str, float] = {},
    examples: Sequence[MatchRecord] = (),
) -> MatchQuery:
    """`weights` replace those of the parts that they name."""
    if not drafts:
        raise InputError(
            "ad_without_requirements",
            "The ad asks for no title, skill, language or education, so nobody can be matched to it.",
        )
    pairs = assign_shares(drafts)
    criteria = [criterion for requirement, criterion in pairs if requirement.is_key]
    content = build_ad_content(ad, drafts)
    example_embeddings = CvBatch.from_records(examples).embeddings if examples else None
    return MatchQuery(
        [requirement for requirement, _ in pairs],
        judge,
        PreparedCriteria(judge, [*criteria, _build_role_criterion(ad)], narrower_keys),
        content.profile,
        judge.embed_ad(content),
        build_ad_topic(judge.parameters, judge.vocabulary, list_topic_phrases(ad, drafts)),
        ad.years,
        _infer_ad_seniority(ad),
        _normalize_weights(DEFAULT_WEIGHTS | ({"examples": EXAMPLES_WEIGHT} if examples else {}), weights),
        None if example_embeddings is None else normalize_vectors(example_embeddings.sum(0, np.float32)),
    )


def build_ad_content(ad: AdFeatures, drafts: Sequence[DraftRequirement]) -> AdContent:
    profile = compute_profile_vector(ad.edges, PhraseEncoder.load()) or np.zeros(PHRASE_DIMENSIONS)
    phrases = [(draft.importance, draft.criterion.text) for draft in drafts]
    return AdContent(_get_title(ad), phrases, np.array(profile, np.float32))


def list_topic_phrases(ad: AdFeatures, drafts: Sequence[DraftRequirement]) -> list[str]:
    """A CV's passage has the words of the entities that it implies, so the ad's topic has those too."""
    phrases = [ad.text[:_OPENING_CHARS]]
    for draft in drafts[:MAX_KEY_COUNT]:
        entities = [*draft.options, *list_implied_entities(draft.options)]
        phrases.append(", ".join([draft.name, *(entity.phrase for entity in entities)]))
    return phrases


def read_narrower_keys(store: Store, drafts: Sequence[DraftRequirement]) -> dict[str, list[str]]:
    """Return the keys of the entities that are a kind of each entity of `drafts`."""
    keys = list({entity.key for draft in drafts for entity in draft.criterion.entities})
    return {
        row["key"]: row["narrower"]
        for row in store.read(load_query("read_narrower_keys", __package__), keys=keys)
    }


def _get_title(ad: AdFeatures) -> str:
    return strip_superior_from_title(ad.title or _OPENING_WORDS.findall(ad.text)[0])


def _build_role_criterion(ad: AdFeatures) -> Criterion:
    title = _get_title(ad)
    entities = (each.entity for each in ad.mentions if each.start < len(title) and each.entity.level is None)
    return Criterion(title, tuple(entities), ClauseKind.EXPERIENCE)


def _infer_ad_seniority(ad: AdFeatures) -> str:
    """The title decides if it states a grade, then the text, and then the years."""
    for seniority in (infer_seniority(_get_title(ad)), ad.seniority):
        if seniority in SENIORITY_RANKS and seniority != "mid":
            return seniority
    if ad.years is None or _MAX_JUNIOR_YEARS < ad.years < _MIN_SENIOR_YEARS:
        return "mid"
    return "junior" if ad.years <= _MAX_JUNIOR_YEARS else "senior"


def _normalize_weights(defaults: Mapping[str, float], overrides: Mapping[str, float]) -> dict[str, float]:
    if unknown := overrides.keys() - {*DEFAULT_WEIGHTS, "examples"}:
        raise InputError(
            "unknown_score_part",
            "The score has no part {name}; choose from {names}.",
            name=min(unknown),
            names=", ".join(defaults),
        )
    weights = {name: overrides.get(name, default) for name, default in defaults.items()}
    total = sum(weight for name, weight in weights.items() if name not in DEDUCTIONS)
    if not (0 < total < math.inf and all(0 <= weight < math.inf for weight in weights.values())):
        raise InputError(
            "invalid_weights",
            "A weight must be 0 or more, and one of a part that adds points must be above 0.",
        )
    return {
        name: weight if name in DEDUCTIONS else round(100 * weight / total, 2)
        for name, weight in weights.items()
    }
