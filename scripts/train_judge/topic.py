"""Fits the topic model."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from more_itertools import flatten
from torch.nn import functional

from scripts.train_judge.examples import Example, Extractions
from talentgraph.nlp.judging.judge import Judge
from talentgraph.nlp.judging.topic import build_ad_topic, build_topic_features
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.query_builder import list_topic_phrases
from talentgraph.queries.matching.requirements import draft_requirements

OFF_TOPIC_REASONS = ("word_sense", "paraphrase", "keywords", "assertion", "recency")
"""The other failing CVs copy the ad as much, and count as on topic. So copying is no cue."""
MIN_PASSAGE_SHARE, TERSE_REQUIREMENT_COUNT = 0.1, 4
WEIGHT_DECAY = 0.05


def build_topic_examples(
    judge: Judge, example: Example, ad: AdFeatures, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield features and targets for the ad, and for a terse form of it.

    Of real CVs, only a sample of a suitable one's passages is used, as on topic.
    """
    batch, cvs = example.batch, example.pool.cvs
    shares = rng.uniform(MIN_PASSAGE_SHARE, 1, len(cvs))
    is_selected = example.is_written | (rng.random(len(batch.passages)) < shares[batch.cv_indexes])
    is_used = [bool(cv.reason) or cv.grade >= 2 for cv in cvs]
    targets = np.array([cv.reason in OFF_TOPIC_REASONS for cv in cvs], np.float32)
    opening, *names = list_topic_phrases(ad, draft_requirements(ad))
    for phrases in ([opening, *names], [opening.partition("\n")[0][:60], *names[:TERSE_REQUIREMENT_COUNT]]):
        topic = build_ad_topic(judge.parameters, judge.vocabulary, phrases)
        features, _ = build_topic_features(judge.parameters, topic, batch, is_selected)
        yield features[is_used], targets[is_used]


def fit_topic_layer(judge: Judge, examples: Sequence[Example], extractions: Extractions) -> np.ndarray:
    rng = np.random.default_rng(0)
    rows = flatten(
        build_topic_examples(judge, each, AdFeatures.from_extraction(extractions[each.pool.ad.text]), rng)
        for each in examples
    )
    features, targets = (torch.from_numpy(np.concatenate(column)) for column in zip(*rows, strict=True))
    layer = torch.zeros(features.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([layer], max_iter=1000, line_search_fn="strong_wolfe")

    def compute_loss() -> torch.Tensor:
        optimizer.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(features @ layer, targets, reduction="sum")
        (loss := loss + WEIGHT_DECAY * layer.square().sum()).backward()
        return loss

    optimizer.step(compute_loss)
    return layer.detach().numpy()
