"""DAGA (Ding and others, EMNLP 2020): a small language model generates sentences with their tags."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from talentgraph.nlp.training.batching import PackedSequences
from talentgraph.nlp.training.config import Recipe
from talentgraph.nlp.training.examples import Corpus, Example, build_example_from_tokens
from talentgraph.nlp.training.loop import run_training_loop
from talentgraph.progress import Progress

RECIPE = Recipe(epochs=20, learning_rate=3e-3, batch_size=32)
MAX_SENTENCE_SYMBOLS = 128
BATCH_SIZE = 512
BOUNDARY_ID, UNKNOWN_ID = 0, 1


class _TagSymbol(NamedTuple):
    layer: int
    name: str


class _LstmLanguageModel(nn.Module):
    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary_size, 300)
        self.lstm = nn.LSTM(300, 512, batch_first=True)
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(512, vocabulary_size)

    def forward(self, mask: torch.Tensor, ids: torch.Tensor) -> torch.Tensor:
        with torch.autocast(ids.device.type, enabled=False):
            states, _ = self.lstm(self.dropout(self.embedding(ids[:, :-1])))
        logits, targets = self.output(self.dropout(states)), ids.masked_fill(~mask, -100)[:, 1:]
        return nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="sum")

    @torch.no_grad()
    def sample_sequences(self, count: int) -> list[list[int]]:
        steps, hidden_state = [torch.full((count, 1), BOUNDARY_ID, device=self.output.weight.device)], None
        for _ in range(MAX_SENTENCE_SYMBOLS):
            states, hidden_state = self.lstm(self.embedding(steps[-1]), hidden_state)
            logits = self.output(states[:, 0])
            logits[:, UNKNOWN_ID] = -torch.inf
            steps.append(logits.softmax(-1).multinomial(1))
            if (torch.cat(steps[1:], 1) == BOUNDARY_ID).any(1).all():
                break
        return [list(takewhile(BOUNDARY_ID.__ne__, row)) for row in torch.cat(steps[1:], 1).tolist()]


def generate_daga_examples(
    corpus: Corpus, variant_count: int, seed: int, device: torch.device, progress: Progress
) -> Iterator[Example]:
    """Yield the generated sentences that have a span."""
    sentences = [
        list(_linearize_example(example, corpus))[:MAX_SENTENCE_SYMBOLS] for example in corpus.examples
    ]
    counts = Counter(symbol for sentence in sentences for symbol in sentence)
    symbols = ["", "", *(symbol for symbol, frequency in counts.items() if frequency > 1)]
    ids = {symbol: symbol_id for symbol_id, symbol in enumerate(symbols)}
    sequences = PackedSequences.from_rows(
        [np.array([BOUNDARY_ID, *(ids.get(symbol, UNKNOWN_ID) for symbol in sentence), BOUNDARY_ID])]
        for sentence in sentences
    )
    model = _LstmLanguageModel(len(symbols)).to(device)
    run_training_loop(model, sequences, replace(RECIPE, seed=seed), progress=progress)
    for remaining in range(variant_count * len(sentences), 0, -BATCH_SIZE):
        for generated in model.sample_sequences(min(remaining, BATCH_SIZE)):
            example = _delinearize_example(
                [symbols[symbol_id] for symbol_id in generated], len(corpus.layers)
            )
            if example.spans:
                yield example if corpus.format != "spans" else replace(example, tokens=())


def _linearize_example(example: Example, corpus: Corpus) -> Iterator[str | _TagSymbol]:
    """Yield the words of `example`, each preceded by its tags other than O."""
    for (start, end), *tags in zip(
        example.words, *map(example.to_bio_tags, corpus.layers.values()), strict=True
    ):
        yield from (_TagSymbol(layer, tag) for layer, tag in enumerate(tags) if tag != "O")
        yield example.text[start:end]


def _delinearize_example(symbols: Sequence[str | _TagSymbol], layer_count: int) -> Example:
    words, tags = [], [["O"] * layer_count]
    for symbol in symbols:
        if isinstance(symbol, _TagSymbol):
            tags[-1][symbol.layer] = symbol.name
        else:
            words.append(symbol)
            tags.append(["O"] * layer_count)
    return build_example_from_tokens(words, zip(*tags[:-1], strict=True), {})
