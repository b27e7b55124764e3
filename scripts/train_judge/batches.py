"""Groups examples into the batches that the relevance model and its teacher are trained on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from more_itertools import constrained_batches, flatten
from scipy.sparse import coo_array
from torch.nn import functional

from scripts.train_judge.examples import MET, PARTIAL, UNLABELLED, Example
from talentgraph.nlp.judging.inputs import WordIndex, build_requirement_terms
from talentgraph.nlp.judging.record import CvBatch, Group
from talentgraph.nlp.judging.relevance import Array, Terms, Words
from talentgraph.nlp.judging.vocabulary import Vocabulary

MAX_BATCH_MARKS, EXAMPLE_OVERHEAD_MARKS = 850, 16
EVIDENCE_WEIGHT, PARTIAL_MARGIN = 0.3, 2.0


class Labels(NamedTuple):
    """The last three are CVs by requirements."""

    passage_indexes: Array
    """CVs by passages, padded."""
    is_eligible: Array
    """CVs by passages by requirements."""
    marks: Array
    is_level_uncertain: Array
    """Where a partial mark may be due to the years, so that the passage itself may be fully relevant."""
    evidence: Array


class RelevanceBatch(NamedTuple):
    terms: Terms
    words: Words
    labels: Labels
    requirement_texts: Sequence[str]
    passage_texts: Sequence[str]

    def to_tensors(self, device: torch.device) -> "RelevanceBatch":
        def convert_array(array: Array) -> torch.Tensor:
            if isinstance(array, coo_array):
                return torch.sparse_coo_tensor(np.array(array.coords), array.data, array.shape, device=device)
            return torch.from_numpy(array).to(device)

        return RelevanceBatch(*(type(group)(*map(convert_array, group)) for group in self[:3]), *self[3:])


def group_examples(examples: Sequence[Example]) -> list[Sequence[Example]]:
    return list(
        constrained_batches(
            examples,
            MAX_BATCH_MARKS,
            get_len=lambda each: each.marks.size + EXAMPLE_OVERHEAD_MARKS,
            strict=False,
        )
    )


def build_batch(examples: Sequence[Example], wording: int, vocabulary: Vocabulary) -> RelevanceBatch:
    rows = {cv: row for row, cv in enumerate(dict.fromkeys(flatten(each.cvs for each in examples)))}
    criteria = [criterion for each in examples for criterion in each.wordings[wording]]
    (marks, evidence), column = np.full((2, len(rows), len(criteria)), UNLABELLED), 0
    for example in examples:
        cells = [rows[cv] for cv in example.cvs], slice(column, column := column + example.marks.shape[1])
        marks[cells], evidence[cells] = example.marks, example.evidence
    batch = CvBatch.from_records([cv.record for cv in rows])
    terms = build_requirement_terms(criteria, vocabulary)
    words = WordIndex(terms, vocabulary).add_batch(batch)
    counts = np.bincount(batch.cv_indexes, minlength=len(rows))
    offsets = np.arange(counts.max())
    indexes = ((counts.cumsum() - counts)[:, None] + offsets).clip(max=counts.sum() - 1)
    groups = batch.passages["group"][indexes][..., None].astype(int)
    levels = np.array([criterion.level or 0 for criterion in criteria])
    is_sufficient_degree = (groups >= Group.EDUCATION + levels) & (groups < Group.LANGUAGE)
    is_eligible = (offsets < counts[:, None])[..., None] & ((levels == 0) | is_sufficient_degree)
    is_eligible &= (groups < Group.BASIC) | (marks == PARTIAL)[:, None]
    has_conditions = np.array([bool(criterion.years or criterion.proficiency) for criterion in criteria])
    known_marks = np.where(is_eligible.any(1), marks, UNLABELLED)
    return RelevanceBatch(
        terms,
        Words(words.rows, coo_array(words.exact_matches), words.incidence.tocoo()),
        Labels(indexes, is_eligible, known_marks, (marks == PARTIAL) & has_conditions, evidence),
        [criterion.text for criterion in criteria],
        list(flatten(cv.passage_texts for cv in rows)),
    )


def group_by_cv(passage_logits: torch.Tensor, labels: Labels) -> torch.Tensor:
    return passage_logits[labels.passage_indexes].masked_fill(~labels.is_eligible, -30)


def pool_passages(logits_by_cv: torch.Tensor) -> torch.Tensor:
    """Return a soft maximum of each CV's logits."""
    return (2 * logits_by_cv).logsumexp(1) / 2


def compute_label_loss(passage_logits: torch.Tensor, labels: Labels) -> torch.Tensor:
    """A mark labels a whole CV, and its evidence labels the best passage."""
    logits, marks = group_by_cv(passage_logits, labels), labels.marks
    best = pool_passages(logits)
    met_loss, partial_loss = (
        functional.binary_cross_entropy_with_logits(best + margin, (marks >= mark).float(), reduction="none")
        for mark, margin in ((MET, 0), (PARTIAL, PARTIAL_MARGIN))
    )
    loss = ((met_loss * ~labels.is_level_uncertain + partial_loss / 2) * (marks != UNLABELLED)).sum()
    indexes = labels.evidence.clamp(min=0)[:, None]
    has_evidence = (labels.evidence >= 0) & labels.is_eligible.gather(1, indexes)[:, 0]
    evidence_loss = -(logits.log_softmax(1).gather(1, indexes)[:, 0] * has_evidence).sum()
    return (loss + EVIDENCE_WEIGHT * evidence_loss) / 100
