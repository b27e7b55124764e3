"""Fits a structure network to labels, and optionally to a teacher."""

import logging
from collections.abc import Iterable, Sequence
from operator import itemgetter

import torch
from more_itertools import map_reduce
from torch import Tensor, nn

from scripts.train_structure.batches import Head, StructureBatch
from talentgraph.nlp.training.step import enable_autocast

logger = logging.getLogger(__name__)

_ENCODER_LEARNING_RATE_SCALE = 0.06
_EXCLUDED_LOGIT = -1e4


def fit_network(
    network: nn.Module,
    batches: Iterable[StructureBatch],
    heads: Sequence[Head],
    schedule: Iterable[float],
    teacher: nn.Module | None = None,
) -> None:
    """Train `network` for one step at each learning rate of `schedule`."""
    parameters = map_reduce(network.named_parameters(), lambda item: ".encoder." in item[0], itemgetter(1))
    groups = [
        {"params": values, "scale": _ENCODER_LEARNING_RATE_SCALE if is_pretrained else 1}
        for is_pretrained, values in parameters.items()
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    device = next(network.parameters()).device
    network.train()
    for step, (batch, learning_rate) in enumerate(zip(batches, schedule, strict=False)):
        for group in optimizer.param_groups:
            group["lr"] = learning_rate * group["scale"]
        tokens, line_starts, mask = (tensor.to(device, non_blocking=True) for tensor in batch)
        with enable_autocast(device):
            logits = network(tokens, line_starts).float()
            with torch.no_grad():
                teacher_logits = teacher(tokens, line_starts).float() if teacher else logits.detach()
        loss = _compute_loss(logits, teacher_logits, mask, heads)
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % 500 == 0:
            logger.info("step %d, loss %.4f", step, loss.item())
    network.eval()


def _compute_loss(logits: Tensor, teacher_logits: Tensor, mask: Tensor, heads: Sequence[Head]) -> Tensor:
    """Return the cross-entropy per word with the teacher's distribution over the classes in `mask`.

    A word with one allowed class thus has a hard target. With the network as its own teacher, the gradient is
    that of the marginal likelihood of the allowed classes.
    """
    is_word = mask.any(-1)
    teacher_logits = teacher_logits.masked_fill(~mask, _EXCLUDED_LOGIT)
    targets = [teacher_logits[..., head.columns].softmax(-1) for head in heads]
    span_probabilities = is_word * (1 - targets[0][..., 0])
    losses = [
        -head.loss_weight
        * (span_probabilities if head.is_span_attribute else is_word)
        * (target * logits[..., head.columns].log_softmax(-1)).sum(-1)
        for head, target in zip(heads, targets, strict=True)
    ]
    return torch.stack(losses).sum() / is_word.sum()
