"""An endless stream of augmented training batches."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch.utils.data import IterableDataset

from scripts.train_structure.corpus import LABEL_YEAR, LabelledText
from scripts.train_structure.templates import Grammar
from talentgraph.nlp.structure.features import CHUNK_LENGTH, IndexArray, compute_token_features, pad_tokens
from talentgraph.nlp.tagging.windows import Offsets

IGNORED_TARGET = -1
# This many batches are sorted by length together, to minimise padding.
_BUCKET_BATCHES = 12
_MAX_TOKENS = 2500

TargetMask = NDArray[np.bool_]
"""For each word and output column, whether the labels allow that class. This expresses partial labels too."""
StructureBatch = tuple[torch.Tensor, torch.Tensor, torch.Tensor]
"""`tokens`, `line_starts` and a `TargetMask`, whose rows are all false except at the start of a word."""
_Example = tuple[IndexArray, TargetMask]


class Head(NamedTuple):
    columns: slice
    loss_weight: float
    is_span_attribute: bool = False
    """Whether it is defined only inside the spans of the first head."""


@dataclass(frozen=True)
class TrainingData:
    labelled: Sequence[LabelledText]
    unlabelled: Sequence[str]
    word_lists: Mapping[str, Sequence[str]]
    grammar: Grammar


class Task(Protocol):
    """The examples and targets of one label set."""

    heads: ClassVar[Sequence[Head]]

    def __init__(self, data: TrainingData, rng: random.Random) -> None: ...

    def sample_labelled(self) -> LabelledText: ...

    def sample_unlabelled(self) -> str: ...

    def encode_targets(self, labelled: LabelledText, words: Offsets) -> TargetMask: ...


@dataclass
class BatchStream(IterableDataset[StructureBatch]):
    tokenizer: Tokenizer
    task_type: type[Task]
    data: TrainingData
    tokens_per_batch: int
    unlabelled_share: float = 0.0
    """The probability that an example is unlabelled, which needs a teacher."""

    def __iter__(self) -> Iterator[StructureBatch]:
        rng = random.Random(torch.initial_seed())
        task = self.task_type(self.data, rng)
        while True:
            examples, token_count = [], 0
            while token_count < _BUCKET_BATCHES * self.tokens_per_batch:
                examples.append(self._create_example(task, rng.random() < self.unlabelled_share))
                token_count += len(examples[-1][0])
            batches: list[list[_Example]] = []
            for example in sorted(examples, key=lambda example: -len(example[0])):
                length = len(batches[-1][0][0]) + CHUNK_LENGTH // 2 if batches else self.tokens_per_batch
                if not batches or len(batches[-1]) * length >= self.tokens_per_batch:
                    batches.append([])
                batches[-1].append(example)
            rng.shuffle(batches)
            yield from map(_collate_examples, batches)

    def _create_example(self, task: Task, is_unlabelled: bool) -> _Example:
        labelled = None if is_unlabelled else task.sample_labelled()
        text = labelled.text if labelled else task.sample_unlabelled()
        tokenized, tokens = compute_token_features(self.tokenizer, text, LABEL_YEAR)
        mask = np.zeros((len(tokens), task.heads[-1].columns.stop), bool)
        mask[tokenized.word_starts] = task.encode_targets(labelled, tokenized.words) if labelled else True
        return tokens[:_MAX_TOKENS], mask[:_MAX_TOKENS]


def build_target_mask(classes: IndexArray, head_sizes: Sequence[int]) -> TargetMask:
    """`classes` has a row for each head and a column for each word. `IGNORED_TARGET` allows any class."""
    return np.hstack(
        [
            (row == np.arange(size)) | (row == IGNORED_TARGET)
            for row, size in zip(classes[..., None], head_sizes, strict=True)
        ]
    )


def _collate_examples(examples: Sequence[_Example]) -> StructureBatch:
    tokens, line_starts = pad_tokens([example_tokens for example_tokens, _ in examples])
    masks = np.zeros((*tokens.shape[:2], examples[0][1].shape[1]), bool)
    for row, (_, mask) in enumerate(examples):
        masks[row, : len(mask)] = mask
    return torch.from_numpy(tokens), torch.from_numpy(line_starts), torch.from_numpy(masks)
