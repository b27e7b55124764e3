"""The teacher: a pretrained transformer, fine-tuned to score passages by late interaction.

It is far too slow to ship. But it encodes each text once, so it can label any number of pairs.
"""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from scripts.train_judge.batches import RelevanceBatch, compute_label_loss
from talentgraph.nlp.training.step import enable_autocast

SHORT_LENGTH, MAX_LENGTH, MAX_REQUIREMENT_LENGTH, TOKEN_DIMENSIONS = 20, 52, 32, 192
EPOCH_COUNT, ENCODER_LEARNING_RATE, HEAD_LEARNING_RATE = 3, 4e-5, 1e-3
INFERENCE_BATCH_SIZE = 4096


class EncodedTexts(NamedTuple):
    tokens: Tensor
    """Unit vectors, and zeros for padding."""
    token_weights: Tensor
    pooled: Tensor
    scalars: Tensor
    """A requirement's three coefficients, and a passage's bias."""


class Teacher(nn.Module):
    def __init__(self, encoder_name: str, texts: Iterable[str], device: torch.device) -> None:
        """`texts` are all that it will score."""
        super().__init__()
        self.encoder, tokenizer = (
            AutoModel.from_pretrained(encoder_name),
            AutoTokenizer.from_pretrained(encoder_name),
        )
        size = self.encoder.config.hidden_size
        self.heads = nn.ModuleList(nn.Linear(size, width, bias=False) for width in (TOKEN_DIMENSIONS, 1, 4))
        self.coefficients = nn.Parameter(torch.tensor([9.0, 7.0, -9.5]))
        self.to(device)
        self._rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        inputs = tokenizer(
            list(self._rows),
            padding="max_length",
            truncation=True,
            max_length=MAX_LENGTH,
            return_tensors="np",
        )
        self._ids, self._mask = (
            torch.tensor(inputs[key], device=device) for key in ("input_ids", "attention_mask")
        )

    def find_rows(self, batch: RelevanceBatch) -> Tensor:
        texts = [*batch.requirement_texts, *batch.passage_texts]
        return torch.tensor([self._rows[text] for text in texts], device=self._ids.device)

    def encode_rows(self, rows: Tensor) -> EncodedTexts:
        ids, mask = self._ids[rows], self._mask[rows].bool()
        states = torch.zeros(*ids.shape, self.encoder.config.hidden_size, device=ids.device)
        is_long = mask[:, SHORT_LENGTH]
        for selected, length in ((~is_long, SHORT_LENGTH), (is_long, MAX_LENGTH)):
            if selected.any():
                with enable_autocast(ids.device):
                    output = self.encoder(ids[selected, :length], attention_mask=mask[selected, :length])
                states[selected, :length] = output.last_hidden_state.float()
        pooled = functional.normalize((states * mask[..., None]).sum(1))
        tokens = functional.normalize(self.heads[0](states), dim=-1) * mask[..., None]
        weights = self.heads[1](states)[..., 0].masked_fill(~mask, -torch.inf)
        return EncodedTexts(tokens, weights, pooled, 4 * self.heads[2](pooled))

    def score_passages(self, encoded: EncodedTexts, requirement_count: int) -> Tensor:
        """Return logits as passages by requirements. `encoded` has the requirements first."""
        requirements = EncodedTexts(*(field[:requirement_count] for field in encoded))
        passages = EncodedTexts(*(field[requirement_count:] for field in encoded))
        terms = requirements.tokens[:, :MAX_REQUIREMENT_LENGTH]
        matches = torch.einsum("rtd,pwd->prtw", terms, passages.tokens).max(-1).values
        shares = (matches * requirements.token_weights[:, :MAX_REQUIREMENT_LENGTH].softmax(1)).sum(-1)
        share_factor, topic_factor, bias = (self.coefficients + requirements.scalars[:, :3]).T
        topics = passages.pooled @ requirements.pooled.T
        return share_factor * shares + topic_factor * topics + bias + passages.scalars[:, 3:]

    def fit(self, batches: Sequence[Sequence[RelevanceBatch]]) -> None:
        """Each of `batches` has several wordings of the same requirements, of which an epoch takes one."""
        groups = [
            {"params": self.encoder.parameters(), "lr": ENCODER_LEARNING_RATE},
            {"params": [*self.heads.parameters(), self.coefficients], "lr": HEAD_LEARNING_RATE},
        ]
        optimizer, rng = torch.optim.AdamW(groups, fused=True), random.Random(0)
        schedule = get_linear_schedule_with_warmup(optimizer, 30, EPOCH_COUNT * len(batches))
        self.train()
        for _ in range(EPOCH_COUNT):
            for batch in map(rng.choice, rng.sample(batches, len(batches))):
                encoded = self.encode_rows(self.find_rows(batch))
                logits = self.score_passages(encoded, len(batch.requirement_texts))
                compute_label_loss(logits, batch.labels).backward()
                nn.utils.clip_grad_norm_(self.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
        self.eval()

    @torch.no_grad()
    def label_batches(self, batches: Iterable[RelevanceBatch]) -> list[Tensor]:
        chunks = torch.arange(len(self._rows), device=self._ids.device).split(INFERENCE_BATCH_SIZE)
        table = [torch.cat(fields) for fields in zip(*map(self.encode_rows, chunks), strict=True)]

        def label_batch(batch: RelevanceBatch) -> Tensor:
            rows = self.find_rows(batch)
            return self.score_passages(
                EncodedTexts(*(field[rows] for field in table)), len(batch.requirement_texts)
            )

        return list(map(label_batch, batches))
