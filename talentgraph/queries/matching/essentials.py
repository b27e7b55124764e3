"""The `essentials` deduction. A missing licence, degree or year of work is not made up for by other skills.

A logistic model estimates whether a requirement that is not met is a real gap, or only one in the wording.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from talentgraph.nlp.judging.judge import Judgements, PreparedCriteria
from talentgraph.nlp.judging.relevance import Array
from talentgraph.nlp.judging.rules import Mark, Shortfall, find_formal_qualifications
from talentgraph.queries.matching.results import Requirement
from talentgraph.records import Need

MAX_LOSS = 0.5
MIN_CREDENTIAL_LOSS = 0.2
LONG_CV_SCALE = 0.2
"""In a long CV, the other parts already have most of what the marks say about the grade."""


class LossInputs(NamedTuple):
    """The first two axes are CVs and requirements."""

    features: Array
    min_losses: Array
    max_losses: Array


def build_loss_inputs(
    requirements: Sequence[Requirement], prepared: PreparedCriteria, judgements: Judgements
) -> LossInputs:
    marks, credits, shortfalls, evidence, _ = judgements
    criteria, shares = prepared.criteria[:-1], np.array([each.share for each in requirements], np.float32)
    is_required = np.array([requirement.need is Need.REQUIRED for requirement in requirements])
    is_credential, is_degree = find_formal_qualifications(criteria)
    is_stale = evidence.is_stale & ~is_credential & ~is_degree
    required_years = np.array([criterion.years or 0 for criterion in criteria], np.float32)
    kinds = [is_credential, is_degree, required_years > 0]
    # The length of the career is no input, since it follows age.
    columns = [
        *(shortfalls == shortfall for shortfall in Shortfall),
        *kinds,
        *((shortfalls == Shortfall.NONE) * (1 - credits) * each for each in kinds),
        is_stale,
        marks == Mark.RELATED,
        credits,
        evidence.brevity,
        shares,
        is_required,
        1,
    ]
    features = np.stack(np.broadcast_arrays(*columns), -1, dtype=np.float32)

    # The bounds keep a CV that falls short in part above one that shows nothing.
    essential_weights = (2 * shares * len(shares)).clip(max=1) * (is_required & np.any(kinds, 0))
    max_losses = np.where(essential_weights, MAX_LOSS * essential_weights, shares * credits)
    max_losses *= (LONG_CV_SCALE + (1 - LONG_CV_SCALE) * evidence.brevity) * ((marks != Mark.MET) | is_stale)
    lacking_shares = 1 - evidence.shown_years / required_years.clip(0.1)
    max_losses *= np.where(shortfalls == Shortfall.YEARS, np.sqrt(lacking_shares.clip(0)), 1)
    is_missing = marks == Mark.MISSING
    lacks_credential = is_credential & (is_missing | (shortfalls == Shortfall.NOT_HELD))
    min_losses = np.maximum(
        max_losses * is_missing, MIN_CREDENTIAL_LOSS * essential_weights * lacks_credential
    )
    return LossInputs(features, min_losses, np.maximum(min_losses, max_losses))


def compute_essential_losses(loss_layer: Array, inputs: LossInputs) -> Array:
    """Return the share of its points that each CV loses on each requirement. Training runs this too."""
    probabilities = 1 / (1 + np.e ** -(inputs.features * loss_layer).sum(-1).clip(-30))
    return inputs.min_losses + (inputs.max_losses - inputs.min_losses) * probabilities
