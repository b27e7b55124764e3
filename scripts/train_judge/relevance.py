"""Fits the relevance model to the marks, and to a teacher's logits for unlabelled pairs."""

import random
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from scripts.train_judge.batches import (
    PARTIAL_MARGIN,
    Labels,
    RelevanceBatch,
    compute_label_loss,
    group_by_cv,
    pool_passages,
)
from talentgraph.nlp.judging.relevance import (
    Parameters,
    Terms,
    Words,
    encode_requirements,
    score_passages,
    score_words,
)

STATE_SIZE, STEM_LENGTH = 160, 6
EPOCH_COUNT, UNLABELLED_EPOCH_COUNT = 4, 2
DENSE_LEARNING_RATE, EMBEDDING_LEARNING_RATE = 2e-3, 0.015
TEACHER_CV_WEIGHT, TEACHER_PASSAGE_WEIGHT = 1e-3, 3e-4


class _Table(nn.Module):
    """A table of initial values plus learned offsets, of which inflections of one word share a part."""

    def __init__(self, initial: Tensor, stems: Tensor, is_normalized: bool) -> None:
        super().__init__()
        self.initial, self.stems = functional.pad(initial, (0, 0, 0, 1)), functional.pad(stems, (0, 1))
        self.is_normalized = is_normalized
        self.word_offsets, self.stem_offsets = (
            nn.Embedding.from_pretrained(torch.zeros_like(self.initial), freeze=False, sparse=initial.is_cpu)
            for _ in range(2)
        )

    def __getitem__(self, rows: Tensor) -> Tensor:
        values = self.initial[rows] + self.word_offsets(rows) + self.stem_offsets(self.stems[rows])
        values = functional.normalize(values, dim=-1, eps=1e-3) if self.is_normalized else values
        return values * (rows < len(self.initial) - 1)[..., None]


def fit_relevance(
    labelled: Sequence[Sequence[RelevanceBatch]],
    unlabelled: Sequence[tuple[RelevanceBatch, Tensor]],
    word_weights: Mapping[str, float],
    embeddings: Tensor,
) -> Parameters:
    """Each of `labelled` has several wordings of the same requirements, of which an epoch takes one."""
    torch.manual_seed(0)
    rng, stem_ids, device = random.Random(0), dict[str, int](), embeddings.device
    stem_keys = (" ".join(word[:STEM_LENGTH] for word in term.split()) for term in word_weights)
    stems = torch.tensor([stem_ids.setdefault(key, len(stem_ids)) for key in stem_keys], device=device)
    scalars = torch.tensor([(weight, 0) for weight in word_weights.values()], device=device)
    tables = nn.ModuleDict(
        {
            "vectors": _Table(embeddings, stems, is_normalized=True),
            "scalars": _Table(scalars, stems, is_normalized=False),
        }
    )
    dense = _initialize_dense_parameters(embeddings.shape[1], labelled[0][0].terms)
    optimizers = [
        torch.optim.AdamW(dense.values(), DENSE_LEARNING_RATE, weight_decay=0.05, fused=True),
        torch.optim.Adagrad(
            tables["vectors"].parameters(), EMBEDDING_LEARNING_RATE, initial_accumulator_value=1e-3
        ),
        torch.optim.Adagrad(tables["scalars"].parameters(), 0.1, initial_accumulator_value=1e-3),
    ]
    steps = [(rng.choice(wordings), None) for wordings in [*labelled] * EPOCH_COUNT]
    steps += [*unlabelled] * UNLABELLED_EPOCH_COUNT
    schedules = [torch.optim.lr_scheduler.LinearLR(each, 1, 0.03, len(steps)) for each in optimizers]
    for batch, targets in rng.sample(steps, len(steps)):
        logits, labels = compute_passage_logits({**dense, **tables}, batch), batch.labels
        loss = (
            compute_label_loss(logits, labels)
            if targets is None
            else _compute_teacher_loss(logits, targets, labels)
        )
        loss.backward()
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    rows = torch.arange(len(word_weights) + 1, device=device)
    tensors = {**dense, **{name: table[rows] for name, table in tables.items()}}
    return {name: tensor.numpy(force=True) for name, tensor in tensors.items()}


def _initialize_dense_parameters(dimensions: int, terms: Terms) -> dict[str, nn.Parameter]:
    shapes_and_scales = {
        "term_input": (dimensions, STATE_SIZE, 0.3),
        "context_input": (dimensions, STATE_SIZE, 0.1),
        "attribute_input": (terms.attributes.shape[1], STATE_SIZE, 0.3),
        "term_output": (STATE_SIZE, 2, 0.01),
        "topic_input": (dimensions, STATE_SIZE, 0.3),
        "mass_input": (1, STATE_SIZE, 0.1),
        "requirement_input": (terms.requirement_attributes.shape[1], STATE_SIZE, 0.3),
        "term_projection": (dimensions, dimensions, 0),
        "topic_projection": (dimensions, dimensions, 0),
        "key_output": (STATE_SIZE, dimensions, 0),
        "topic_output": (STATE_SIZE, dimensions, 0),
        "coefficient_output": (STATE_SIZE, 5, 0.01),
    }
    parameters = {name: torch.randn(*shape) * scale for name, (*shape, scale) in shapes_and_scales.items()}
    parameters["coefficient_bias"] = torch.tensor([4.0, 1.5, 4.0, 0.0, -5.5])
    return {name: nn.Parameter(tensor.to(terms.attributes.device)) for name, tensor in parameters.items()}


def compute_passage_logits(parameters: Parameters, batch: RelevanceBatch) -> Tensor:
    rows, exact_matches, incidence = batch.words
    # On a GPU, the dense product is the faster one.
    words = Words(
        rows, exact_matches.to_dense(), incidence.coalesce() if rows.is_cpu else incidence.to_dense()
    )
    requirements = encode_requirements(parameters, batch.terms)
    return score_passages(requirements, score_words(parameters, requirements, words), words.incidence).logits


def _compute_teacher_loss(logits: Tensor, targets: Tensor, labels: Labels) -> Tensor:
    def compute_cross_entropy(actual: Tensor, expected: Tensor) -> Tensor:
        met_loss, partial_loss = (
            functional.binary_cross_entropy_with_logits(
                actual + margin, (expected + margin).sigmoid(), reduction="sum"
            )
            for margin in (0, PARTIAL_MARGIN)
        )
        return met_loss + partial_loss / 2

    cv_loss = compute_cross_entropy(*(pool_passages(group_by_cv(each, labels)) for each in (logits, targets)))
    return TEACHER_CV_WEIGHT * cv_loss + TEACHER_PASSAGE_WEIGHT * compute_cross_entropy(logits, targets)
