"""The trainable tagger: an encoder, its heads and their loss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch
from tokenizers import Tokenizer
from torch import nn

from talentgraph.nlp.tagging.cuda import score_in_batches
from talentgraph.nlp.tagging.decoding import ScoreMatrix, TagScheme
from talentgraph.nlp.tagging.span_model import SpanModel
from talentgraph.nlp.training.batching import PackedSequences
from talentgraph.nlp.training.step import enable_autocast


class TrainableTagger(nn.Module):
    """`model` is a token classifier with a column for each tag of each head."""

    def __init__(self, model: nn.Module, tokenizer: Tokenizer, scheme: TagScheme, crf: bool = False) -> None:
        super().__init__()
        self.model, self.tokenizer, self.scheme = model, tokenizer, scheme
        sizes = [columns.stop - columns.start for columns in scheme.columns] if crf else []
        self.transitions = nn.ParameterList(torch.zeros(size, size) for size in sizes)
        self.temperature = 1.0
        """The distillation temperature. Above 1, the teacher's improbable tags get more weight."""

    def to_span_model(self) -> SpanModel:
        """Return a model for inference that uses the current weights."""
        device = next(self.parameters()).device

        def score_windows(inputs: Sequence[list[int]]) -> list[ScoreMatrix]:
            with enable_autocast(device):
                return score_in_batches(self.model, inputs)

        transitions = [matrix.tolist() for matrix in self.transitions]
        return SpanModel(self.tokenizer, replace(self.scheme, transitions=transitions), score_windows)

    @torch.no_grad()
    def initialize_bias(self, sequences: PackedSequences) -> None:
        """Set the output bias to the log-frequency of each tag in `sequences`.

        Otherwise the encoder first learns the prior by collapsing all words to one state, and recovers
        slowly.
        """
        counts = torch.from_numpy(sequences.columns[-1].sum(axis=0, dtype="float32") + 1)
        *_, head = (module for module in self.model.modules() if isinstance(module, nn.Linear))
        for columns in self.scheme.columns:
            head.bias[columns] = self.temperature * (counts[columns] / counts[columns].max()).log().to(
                head.bias
            )

    def forward(
        self, mask: torch.Tensor, ids: torch.Tensor, is_word_start: torch.Tensor, probabilities: torch.Tensor
    ) -> torch.Tensor:
        """Return the loss summed over words. The arguments are the columns that `targets.py` builds."""
        logits = self.model(input_ids=ids.long(), attention_mask=mask).logits.float()
        with torch.autocast(ids.device.type, enabled=False):
            scores = _pool_subwords(logits, is_word_start, self.scheme.pooling) / self.temperature
            return torch.stack(
                list(self._compute_head_losses(scores, probabilities.float() ** (1 / self.temperature)))
            ).sum()

    def _compute_head_losses(
        self, scores: torch.Tensor, probabilities: torch.Tensor
    ) -> Iterator[torch.Tensor]:
        for head, columns in enumerate(self.scheme.columns):
            targets = nn.functional.normalize(probabilities[..., columns], p=1, dim=-1)
            if self.transitions:
                yield compute_crf_loss(scores[..., columns], targets, self.transitions[head])
            else:
                yield -(targets * scores[..., columns].log_softmax(-1)).sum()


def _pool_subwords(logits: torch.Tensor, is_word_start: torch.Tensor, pooling: str) -> torch.Tensor:
    """Return each word's pooled scores at the position of its first sub-word."""
    if pooling == "first":
        return logits
    word_indexes = (is_word_start.cumsum(1) - 1)[..., None].expand_as(logits)
    reduction = "amax" if pooling == "max" else "mean"
    return (
        torch.zeros_like(logits)
        .scatter_reduce(1, word_indexes, logits, reduction, include_self=False)
        .gather(1, word_indexes)
    )


def compute_crf_loss(scores: torch.Tensor, targets: torch.Tensor, transitions: torch.Tensor) -> torch.Tensor:
    """Return the negative log-likelihood of the `targets` paths, skipping positions without a target."""
    has_target = targets.sum(-1, keepdim=True) > 0
    # A path begins as if after an O.
    previous_tags = (
        (torch.arange(scores.shape[2], device=scores.device) == 0).to(scores).expand(len(scores), -1)
    )
    path_scores = 1e4 * (previous_tags - 1)
    previous_tag_steps = []
    for is_counted, score, tags in zip(
        has_target.unbind(1), scores.unbind(1), targets.unbind(1), strict=True
    ):
        path_scores = torch.where(
            is_counted, (path_scores[..., None] + transitions).logsumexp(1) + score, path_scores
        )
        previous_tag_steps.append(previous_tags)
        previous_tags = torch.where(is_counted, tags, previous_tags)
    return (
        path_scores.logsumexp(1).sum()
        - ((torch.stack(previous_tag_steps, 1) @ transitions + scores) * targets).sum()
    )
