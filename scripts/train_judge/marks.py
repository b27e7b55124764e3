"""Fits the classifier that turns a CV's evidence into the probabilities of the marks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from more_itertools import unique_justseen
from torch.nn import functional

from scripts.train_judge.examples import Example
from talentgraph.nlp.judging.classifier import build_pair_features, compute_mark_logits
from talentgraph.nlp.judging.judge import Judge, PreparedCriteria
from talentgraph.nlp.judging.record import CvBatch
from talentgraph.nlp.judging.relevance import Parameters
from talentgraph.nlp.judging.rules import Mark
from talentgraph.records import ClauseKind

HIDDEN_SIZE, MEMBER_COUNT = 48, 2
EPOCH_COUNT, BATCH_SIZE, LEARNING_RATE, WEIGHT_DECAY = 20, 512, 1e-2, 0.05
TRAP_REASONS, TRAP_WEIGHT = ("word_sense", "keywords", "assertion"), 0.3
"""Written CVs often use an ad's words without the work. At full weight, the words would count against one."""
MAX_SHORTENED_PASSAGES = 12
FORMAL_KINDS, FORMAL_WEIGHT = (ClauseKind.CREDENTIAL, ClauseKind.EDUCATION), 4
"""Of the written marks of credentials, degrees and years. Real CVs seldom narrowly miss those."""


class MarkExamples(NamedTuple):
    """One row for each pair of a CV and a requirement."""

    pair_features: np.ndarray
    requirement_features: np.ndarray
    marks: np.ndarray
    """0 for not shown, 1 for partial and 2 for met."""
    weights: np.ndarray


def find_formal_requirements(example: Example) -> np.ndarray:
    return np.array(
        [each.kind in FORMAL_KINDS or bool(each.years) for each in example.pool.requirements], bool
    )


def shorten_cvs(example: Example, rng: np.random.Generator) -> Example:
    """Return a few passages of each CV. A mark that they may no longer show is -1.

    Most marks of the written CVs are met, so without these a short CV would meet too much.
    """
    cvs, marks = [], np.where(example.marks == Mark.MISSING, Mark.MISSING, -1)
    is_skill = ~find_formal_requirements(example)
    for index, cv in enumerate(example.cvs):
        batch = CvBatch.from_records([cv.record])
        is_kept = rng.permutation(len(batch.passages)) < rng.integers(1, MAX_SHORTENED_PASSAGES)
        is_shown = np.isin(example.evidence[index], np.flatnonzero(is_kept)) & is_skill
        marks[index, is_shown] = example.marks[index, is_shown]
        tokens = batch.tokens[is_kept.repeat(batch.passages["token_count"])]
        record = cv.record._replace(passages=batch.passages[is_kept].tobytes(), tokens=tokens.tobytes())
        cvs.append(cv._replace(record=record))
    return example._replace(cvs=cvs, marks=marks)


def build_mark_examples(judge: Judge, examples: Sequence[Example]) -> MarkExamples:
    rows, rng = [], np.random.default_rng(0)
    shortened = [shorten_cvs(each, rng) for each in examples if each.marks.size and not each.is_written]
    for example in (*examples, *shortened):
        is_formal = find_formal_requirements(example) & example.is_written
        weights = np.outer(
            [TRAP_WEIGHT if cv.reason in TRAP_REASONS else 1 for cv in example.pool.cvs],
            np.where(is_formal, FORMAL_WEIGHT, 1),
        ).ravel()
        for criteria in filter(None, unique_justseen(example.wordings)):
            prepared = PreparedCriteria(judge, criteria)
            pair_features = build_pair_features(prepared.collect_evidence(example.batch)[0], criteria)
            requirement_features = np.tile(prepared.features, (len(pair_features), 1))
            rows.append(
                (
                    pair_features.reshape(example.marks.size, -1),
                    requirement_features,
                    example.marks.ravel(),
                    weights,
                )
            )
    columns = MarkExamples(*map(np.concatenate, zip(*rows, strict=True)))
    return MarkExamples(*(column[columns.marks >= 0] for column in columns))


def measure_marks(judge: Judge, examples: Iterable[Example]) -> str:
    counts = Counter[tuple[bool, bool]]()
    for example in (each for each in examples if each.marks.size):
        marks = judge.judge_batch(PreparedCriteria(judge, example.wordings[0]), example.batch).marks
        counts.update(zip((example.marks == Mark.MET).flat, (marks == Mark.MET).flat, strict=True))
    precision = counts[True, True] / (counts[True, True] + counts[False, True])
    recall = counts[True, True] / (counts[True, True] + counts[True, False])
    return f"met: precision {precision:.3f}, recall {recall:.3f}"


def fit_classifier(examples: MarkExamples) -> Parameters:
    """Return the mean of several small networks, as one wider network."""
    members = [_fit_member(examples, seed) for seed in range(MEMBER_COUNT)]
    return {
        **{name: np.hstack([each[name] for each in members]) for name in ("pair_layer", "requirement_layer")},
        "mark_layer": np.vstack([each["mark_layer"] for each in members]) / MEMBER_COUNT,
        "mark_bias": np.mean([each["mark_bias"] for each in members], 0),
    }


def _fit_member(examples: MarkExamples, seed: int) -> Parameters:
    torch.manual_seed(seed)
    pairs, requirements, marks, weights = map(torch.from_numpy, examples)
    shapes = {
        "pair_layer": (pairs.shape[1], HIDDEN_SIZE),
        "requirement_layer": (requirements.shape[1], HIDDEN_SIZE),
        "mark_layer": (HIDDEN_SIZE, 2),
        "mark_bias": (2,),
    }
    parameters = {name: (0.15 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    targets = torch.stack([marks == 2, marks >= 1], dim=1).float()
    batches = [batch for _ in range(EPOCH_COUNT) for batch in torch.randperm(len(marks)).split(BATCH_SIZE)]
    optimizer = torch.optim.AdamW(parameters.values(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        logits = compute_mark_logits(parameters, pairs[batch], requirements[batch])
        functional.binary_cross_entropy_with_logits(
            logits, targets[batch], weights[batch, None].float()
        ).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return {name: tensor.detach().numpy() for name, tensor in parameters.items()}
