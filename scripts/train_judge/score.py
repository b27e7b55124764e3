"""Fits the points of the score's parts, and the model of the `essentials` deduction, to the grades."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

from scripts.train_judge.examples import Example, Extractions
from scripts.train_judge.pairs import list_graded_pairs
from talentgraph.nlp.judging.judge import Judge
from talentgraph.nlp.judging.record import CvBatch
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.essentials import LossInputs, build_loss_inputs, compute_essential_losses
from talentgraph.queries.matching.query_builder import build_match_query
from talentgraph.queries.matching.requirements import draft_requirements
from talentgraph.queries.matching.scoring import DEFAULT_POINTS, MatchQuery, ScoredBatch, score_batch

STEP_COUNT, LEARNING_RATE, WEIGHT_DECAY = 150, 0.04, 2e-3
WRITTEN_SHARE = 0.3
"""The written cases' share of the loss."""


class ScoredPool(NamedTuple):
    example: Example
    query: MatchQuery
    scored: ScoredBatch


def score_pools(judge: Judge, examples: Sequence[Example], extractions: Extractions) -> Iterator[ScoredPool]:
    """Score each pool as the product does, from the ad's text and not from its labelled requirements."""
    for example in examples:
        ad = AdFeatures.from_extraction(extractions[example.pool.ad.text])
        if drafts := draft_requirements(ad):
            query = build_match_query(judge, ad, drafts, {})
            batch = CvBatch.from_records(judge.embed_cvs([cv.record for cv in example.cvs]))
            yield ScoredPool(example, query, score_batch(query, batch))


def fit_score(pools: Sequence[ScoredPool]) -> tuple[dict[str, float], np.ndarray]:
    """Return the points and the `loss_layer` that best order each pair of one pool's CVs."""
    *signals, seniority = (
        torch.tensor(np.concatenate([pool.scored.signals[name] for pool in pools]), dtype=torch.float32)
        for name in (*DEFAULT_POINTS, "seniority")
    )
    inputs, cv_indexes = _stack_loss_inputs(pools)
    better, worse, pair_weights = _weigh_pairs(pools)
    # The last feature is the constant 1.
    mean, scale = functional.pad(inputs.features.mean(0)[:-1], (0, 1)), inputs.features.std(0) + 0.1
    scale[-1] = 1
    point_logits, layer = (
        torch.zeros(len(signals)),
        functional.pad(torch.zeros(len(mean) - 1), (0, 1), value=-3),
    )
    sharpness = torch.tensor(2.3)
    optimizer = torch.optim.Adam(
        [each.requires_grad_() for each in (point_logits, layer, sharpness)], LEARNING_RATE
    )
    for _ in range(STEP_COUNT):
        loss_layer = layer / scale - functional.pad(((layer / scale) @ mean)[None], (len(mean) - 1, 0))
        log_shares = (1 - compute_essential_losses(loss_layer, inputs)).log()
        essentials = torch.zeros_like(seniority).index_add(0, cv_indexes, log_shares).exp()
        scores = point_logits.softmax(0) @ torch.stack(signals) * essentials * seniority
        pair_losses = functional.softplus((scores[worse] - scores[better] + 0.01) * sharpness.exp())
        optimizer.zero_grad()
        (pair_losses @ pair_weights + WEIGHT_DECAY * layer[:-1].square().sum()).backward()
        optimizer.step()
    points = (100 * point_logits.softmax(0)).round().tolist()
    return dict(zip(DEFAULT_POINTS, points, strict=True)), loss_layer.detach().numpy()


def _stack_loss_inputs(pools: Sequence[ScoredPool]) -> tuple[LossInputs, torch.Tensor]:
    """Return a row for each pair of a CV and a requirement that can cost points, and the index of its CV."""
    rows, first_index = [], 0
    for example, query, scored in pools:
        inputs = build_loss_inputs(query.key_requirements, query.criteria, scored.judgements)
        cells = inputs.max_losses.nonzero()
        rows.append([*(array[cells].astype(np.float32) for array in inputs), first_index + cells[0]])
        first_index += len(example.cvs)
    *fields, cv_indexes = (torch.from_numpy(np.concatenate(column)) for column in zip(*rows, strict=True))
    return LossInputs(*fields), cv_indexes


def _weigh_pairs(pools: Sequence[ScoredPool]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    better, worse, weights = list_graded_pairs([pool.example for pool in pools])
    is_written = torch.tensor([example.is_written for example, *_ in pools for _ in example.cvs])[better]
    for is_member, share in ((is_written, WRITTEN_SHARE), (~is_written, 1 - WRITTEN_SHARE)):
        weights[is_member] *= share / weights[is_member].sum()
    return better, worse, weights
