"""Embedding manipulation (Ul Haq and others, SAC 2024): each state is averaged with the mean span vector."""

from collections.abc import Iterable

import numpy as np
import torch
from more_itertools import chunked
from tokenizers import Tokenizer
from torch import nn

from talentgraph.nlp.tagging.cuda import score_in_batches
from talentgraph.nlp.tagging.windows import MAX_WINDOW_TOKENS, get_special_token_ids, tokenize_texts
from talentgraph.nlp.training.examples import Example

BATCH_SIZE = 4096


class ManipulatedHead(nn.Module):
    """Turns each state h into (h + vector) / 2 before the linear head."""

    vector: torch.Tensor

    def __init__(self, linear: nn.Linear, vector: torch.Tensor) -> None:
        super().__init__()
        self.linear = linear
        self.register_buffer("vector", vector)

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        logits: torch.Tensor = self.linear((states + self.vector) / 2)
        return logits

    @torch.no_grad()
    def to_linear(self) -> nn.Linear:
        """Return an equivalent linear layer, so that inference has no extra cost."""
        folded = nn.Linear(self.linear.in_features, self.linear.out_features, device=self.vector.device)
        folded.weight.copy_(self.linear.weight / 2)
        folded.bias.copy_(self.linear(self.vector / 2))
        return folded


def attach_manipulated_head(model: nn.Module, tokenizer: Tokenizer, examples: Iterable[Example]) -> None:
    """Give `model` a `ManipulatedHead` whose vector is the mean of the mean-pooled spans of `examples`."""
    linear = model.classifier
    assert isinstance(linear, nn.Linear)
    start_id, end_id = get_special_token_ids(tokenizer)
    wordings = [example.text[span.start : span.end] for example in examples for span in example.spans]
    inputs = [
        [start_id, *tokenized.ids[:MAX_WINDOW_TOKENS], end_id]
        for tokenized in tokenize_texts(tokenizer, wordings)
        if tokenized.ids
    ]
    model.classifier = nn.Identity()
    model.eval()
    means = [
        states[1:-1].mean(axis=0)
        for batch in chunked(inputs, BATCH_SIZE)
        for states in score_in_batches(model, batch)
    ]
    model.classifier = ManipulatedHead(linear, torch.from_numpy(np.mean(means, axis=0)).to(linear.weight))
