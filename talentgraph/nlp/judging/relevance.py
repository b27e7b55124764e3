"""The relevance model: the logit that one passage shows one requirement.

A requirement's terms are matched to the passage's words by static embeddings (late interaction). All that
depends on the requirement is computed once for each distinct word, and a sparse product sums it over the
passages. The functions use only operators that NumPy and torch share, so training runs the same code.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

Array: TypeAlias = Any
"""A NumPy array or a torch tensor."""
Parameters: TypeAlias = Mapping[str, Array]


class Terms(NamedTuple):
    """The words, bigrams and entities of several requirements."""

    rows: Array
    """The embedding rows of each term's words. The last row of the table is zero, and pads."""
    attributes: Array
    """Terms by their other inputs. The first is 1 for a word and 0 for an entity."""
    membership: Array
    """Requirements by terms: 1 where the term belongs to the requirement."""
    requirement_attributes: Array
    matches: Array
    """Pairs of a token id and the index of a term that it matches exactly."""
    is_distinctive: Array
    """1 for a word that can tell one credential or degree from another."""
    is_designator: Array


class Words(NamedTuple):
    """The distinct tokens of several passages, but for those that earlier passages had."""

    rows: Array
    exact_matches: Array
    """Words by terms: 1 where the word is the term."""
    incidence: Array
    """Passages by all words so far, sparse: 1 where the passage has the word."""


class EncodedRequirements(NamedTuple):
    term_keys: Array
    term_thresholds: Array
    term_shares: Array
    """Requirements by terms. Each row adds up to 1."""
    term_peaks: Array
    """The same weights, but not normalized, so that one of several alternatives can suffice."""
    topics: Array
    coefficients: Array


class WordScores(NamedTuple):
    """What each word adds to a passage: for each term, once, and then twice for each requirement."""

    squared_matches: Array
    squared_weights: Array
    topics: Array
    hedges: Array


class PassageScores(NamedTuple):
    logits: Array
    """Passages by requirements."""
    squared_coverage: Array
    """Passages by terms, from 0 to 1."""
    topic_similarities: Array


def encode_requirements(parameters: Parameters, terms: Terms) -> EncodedRequirements:
    membership, vectors = terms.membership, normalize_rows(parameters["vectors"][terms.rows].sum(1))
    context = membership.T @ normalize_rows(membership @ vectors)
    term_states = (
        vectors @ parameters["term_input"]
        + context @ parameters["context_input"]
        + terms.attributes @ parameters["attribute_input"]
    ).clip(0)
    weight_logits, threshold_logits = (term_states @ parameters["term_output"]).T
    weights = membership * _squareplus(weight_logits) ** 2
    mass = weights.sum(1)[:, None] + 1e-3
    pooled = normalize_rows(weights @ vectors)
    states = (
        pooled @ parameters["topic_input"]
        + mass**0.5 @ parameters["mass_input"]
        + terms.requirement_attributes @ parameters["requirement_input"]
    ).clip(0)
    keys = vectors + vectors @ parameters["term_projection"] + term_states @ parameters["key_output"] / 20
    topics = pooled + pooled @ parameters["topic_projection"] + states @ parameters["topic_output"] / 20
    # An entity has no key, so it matches only itself.
    return EncodedRequirements(
        normalize_rows(keys) * terms.attributes[:, :1],
        0.4 + 0.3 * threshold_logits / (1 + threshold_logits**2) ** 0.5,
        weights / mass,
        (weights / (1 + weights)) ** 2,
        normalize_rows(topics),
        states @ parameters["coefficient_output"] + parameters["coefficient_bias"],
    )


def score_words(parameters: Parameters, requirements: EncodedRequirements, words: Words) -> WordScores:
    vectors, scalars = parameters["vectors"][words.rows], parameters["scalars"][words.rows]
    weights, hedges = scalars[:, :1], scalars[:, 1:]
    ranges = 0.95 - requirements.term_thresholds
    similarities = vectors @ (requirements.term_keys.T / ranges) - requirements.term_thresholds / ranges
    topics = vectors @ requirements.topics.T
    return WordScores(
        (similarities.clip(0) + words.exact_matches).clip(0, 1) ** 2,
        weights**2,
        weights * topics,
        # A word such as "learn" or "recruited" lowers the logit, unless the requirement is about that word.
        hedges * (1 - 1.5 * topics).clip(0, 1),
    )


def score_passages(
    requirements: EncodedRequirements, word_scores: WordScores, incidence: Array
) -> PassageScores:
    sums = WordScores(*(incidence @ scores for scores in word_scores))
    # The Euclidean norm stands in for the maximum over a passage's words, which is no sparse product.
    squared_coverage = sums.squared_matches.clip(1e-6, 1)
    lengths = (sums.squared_weights + 1) ** 0.5
    topic_similarities = sums.topics / lengths
    share = squared_coverage**0.5 @ requirements.term_shares.T
    peak = (squared_coverage @ requirements.term_peaks.T + 0.01).clip(0, 2) ** 0.5
    share_factor, peak_factor, topic_factor, length_factor, bias = requirements.coefficients.T
    logits = share_factor * share + peak_factor * peak + topic_factor * topic_similarities
    return PassageScores(
        logits + length_factor / lengths + bias - sums.hedges, squared_coverage, topic_similarities
    )


def normalize_rows(vectors: Array) -> Array:
    return vectors / ((vectors**2).sum(1)[:, None] + 1e-6) ** 0.5


def _squareplus(values: Array) -> Array:
    return (values + (values**2 + 4) ** 0.5) / 2
