"""Fits the two towers of the similarity model to the grades."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from more_itertools import chunked, flatten
from torch.nn import functional

from scripts.train_judge.examples import Example, Extractions
from scripts.train_judge.pairs import list_graded_pairs
from talentgraph.nlp.encoders.phrase import PHRASE_DIMENSIONS
from talentgraph.nlp.judging.judge import Judge
from talentgraph.nlp.judging.record import EMBEDDING_DIMENSIONS, CvBatch
from talentgraph.nlp.judging.relevance import Parameters
from talentgraph.nlp.judging.similarity import apply_tower, build_ad_inputs, build_cv_inputs
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.query_builder import build_ad_content
from talentgraph.queries.matching.requirements import draft_requirements

HIDDEN_SIZE, MEMBER_COUNT, EPOCH_COUNT, POOLS_PER_BATCH = 96, 3, 10, 48
LEARNING_RATE, WEIGHT_DECAY = 4e-3, 1.0
LOGIT_SCALE, LOGIT_BIAS = 9, -3.5


class _Pool(NamedTuple):
    example: Example
    ad_inputs: torch.Tensor
    cv_rows: torch.Tensor


class _Tower(NamedTuple):
    hidden_layer: torch.Tensor
    output_layer: torch.Tensor


def fit_similarity(judge: Judge, examples: Sequence[Example], extractions: Extractions) -> Parameters:
    """The projection is the principal components, and the hidden layer is the mean of several networks."""
    rows = {cv: row for row, cv in enumerate(dict.fromkeys(flatten(each.cvs for each in examples)))}
    batches = (CvBatch.from_records([cv.record for cv in cvs]) for cvs in chunked(rows, 500))
    ads = (AdFeatures.from_extraction(extractions[each.pool.ad.text]) for each in examples)
    contents = (build_ad_content(ad, draft_requirements(ad)) for ad in ads)
    cv_inputs, ad_inputs = (
        torch.tensor(np.vstack(inputs), dtype=torch.float32)
        for inputs in (
            [build_cv_inputs(judge.parameters, batch) for batch in batches],
            [build_ad_inputs(judge.parameters, judge.vocabulary, content) for content in contents],
        )
    )
    shared_width = len(judge.parameters["term_input"]) + PHRASE_DIMENSIONS
    shared = torch.cat([cv_inputs[:, :shared_width], ad_inputs[:, :shared_width]])
    projection = torch.linalg.eigh(shared.T @ shared)[1][:, -EMBEDDING_DIMENSIONS:]
    pools = [
        _Pool(each, ad, torch.tensor([rows[cv] for cv in each.cvs]))
        for each, ad in zip(examples, ad_inputs, strict=True)
    ]
    members = [_fit_member(pools, cv_inputs, projection, seed) for seed in range(MEMBER_COUNT)]
    parameters = {"projection": projection}
    for kind, towers in zip(("ad", "cv"), zip(*members, strict=True), strict=True):
        hidden_layers, output_layers = zip(*towers, strict=True)
        parameters[f"{kind}_hidden"] = torch.cat(hidden_layers, 1)
        parameters[f"{kind}_output"] = torch.cat(output_layers) / MEMBER_COUNT
    return {name: tensor.detach().half().numpy() for name, tensor in parameters.items()}


def _fit_member(
    pools: Sequence[_Pool], cv_inputs: torch.Tensor, projection: torch.Tensor, seed: int
) -> tuple[_Tower, _Tower]:
    """Return the ad's tower and the CV's."""
    torch.manual_seed(seed)
    ad_tower, cv_tower = (
        _Tower(
            (0.05 * torch.randn(width, HIDDEN_SIZE)).requires_grad_(),
            torch.zeros(HIDDEN_SIZE, EMBEDDING_DIMENSIONS, requires_grad=True),
        )
        for width in (len(pools[0].ad_inputs), cv_inputs.shape[1])
    )
    batches = [
        batch for _ in range(EPOCH_COUNT) for batch in torch.randperm(len(pools)).split(POOLS_PER_BATCH)
    ]
    optimizer = torch.optim.AdamW([*ad_tower, *cv_tower], LEARNING_RATE, weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        examples, ads, cv_rows = zip(*(pools[index] for index in batch), strict=True)
        ad_embeddings = apply_tower(projection, *ad_tower, torch.stack(ads))
        distinct_rows, indexes = torch.cat(cv_rows).unique(return_inverse=True)
        cv_embeddings = apply_tower(projection, *cv_tower, cv_inputs[distinct_rows])[indexes]
        cv_counts = torch.tensor([*map(len, cv_rows)])
        logits = LOGIT_SCALE * (ad_embeddings.repeat_interleave(cv_counts, 0) * cv_embeddings).sum(1)
        better, worse, weights = list_graded_pairs(examples)
        order_loss = functional.softplus(logits[worse] - logits[better]) @ weights / weights.sum()
        # The grades themselves keep the cosines of different ads on one scale.
        grades = torch.tensor([cv.grade / 3 for each in examples for cv in each.pool.cvs])
        (order_loss + functional.binary_cross_entropy_with_logits(logits + LOGIT_BIAS, grades) / 2).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return ad_tower, cv_tower
