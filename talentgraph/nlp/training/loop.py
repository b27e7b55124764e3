"""The training loop: AdamW with warm-up and linear decay, checkpoints, and early stopping."""

import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch

from talentgraph.nlp.training.batching import BucketBatcher, PackedSequences
from talentgraph.nlp.training.config import Recipe
from talentgraph.nlp.training.step import TrainingStep
from talentgraph.progress import Progress, ignore_progress
from talentgraph.system.atomic_write import write_atomically

CHECKPOINT_INTERVAL_SECONDS = 300
# CRF transitions start at zero and must grow to the scale of the emission scores.
CRF_LEARNING_RATE_FACTOR = 100


@dataclass
class _TrainingState:
    step: int = 0
    scores: list[float] = field(default_factory=list)
    best: dict[str, torch.Tensor] = field(default_factory=dict)

    def record_score_keep_best(self, score: float, objective: torch.nn.Module) -> None:
        if not self.scores or score > max(self.scores):
            self.best = {name: value.clone() for name, value in objective.state_dict().items()}
        self.scores.append(score)

    def has_stalled(self, patience: int | None) -> bool:
        # Scores of zero mean that the model has not started to learn, not that it has converged.
        return bool(patience and any(self.scores) and max(self.scores) > max(self.scores[-patience:]))


def run_training_loop(
    objective: torch.nn.Module,
    sequences: PackedSequences,
    recipe: Recipe,
    checkpoint_path: Path | None = None,
    score_dev: Callable[[], float] | None = None,
    progress: Progress = ignore_progress,
) -> None:
    """Train in place, resuming from `checkpoint_path`. With `score_dev`, restore the best epoch's weights."""
    device = next(objective.parameters()).device
    batcher = BucketBatcher(sequences, recipe.batch_size, device)
    steps_per_epoch = len(batcher)
    total_steps = steps_per_epoch * recipe.epochs
    optimizer = _create_optimizer(objective, recipe, device)
    state = _TrainingState()
    torch.manual_seed(recipe.seed)
    if checkpoint_path and checkpoint_path.exists():
        checkpoint = torch.load(checkpoint_path, "cpu")
        objective.load_state_dict(checkpoint["weights"])
        optimizer.load_state_dict({**optimizer.state_dict(), "state": checkpoint["moments"]})
        torch.set_rng_state(checkpoint["random"])
        state = _TrainingState(**checkpoint["run"])
        for group in optimizer.param_groups:
            group["lr"] = group["lr"].to(device)

    def save_checkpoint() -> float:
        if checkpoint_path:
            tensors = {"weights": objective.state_dict(), "moments": optimizer.state_dict()["state"]}
            with write_atomically(checkpoint_path) as temporary_path:
                torch.save({**tensors, "random": torch.get_rng_state(), "run": vars(state)}, temporary_path)
        return time.monotonic()

    run_step, saved_at = TrainingStep(objective, optimizer, batcher), time.monotonic()
    with progress("Training", total_steps) as advance, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*capturable=True")
        advance(state.step)
        while state.step < total_steps and not state.has_stalled(recipe.patience):
            epoch, completed_steps = divmod(state.step, steps_per_epoch)
            objective.train()
            # Seeding by epoch makes a resumed run identical to an uninterrupted one.
            batches = batcher.make_epoch_batches(np.random.default_rng([recipe.seed, epoch]))
            for batch in batches[completed_steps:]:
                if time.monotonic() - saved_at > CHECKPOINT_INTERVAL_SECONDS:
                    saved_at = save_checkpoint()
                state.step += 1
                rate_factor = min(
                    10 * state.step / total_steps, (total_steps + 1 - state.step) / (0.9 * total_steps), 1
                )
                for group in optimizer.param_groups:
                    group["lr"].fill_(group["peak"] * rate_factor)
                run_step(*batch)
                advance(1)
            objective.eval()
            if score_dev:
                state.record_score_keep_best(score_dev(), objective)
            saved_at = save_checkpoint()
    if state.best:
        objective.load_state_dict(state.best)
    objective.eval()


def _create_optimizer(objective: torch.nn.Module, recipe: Recipe, device: torch.device) -> torch.optim.AdamW:
    assert recipe.learning_rate is not None
    groups: dict[tuple[float, float], list[torch.Tensor]] = {}
    for name, weight in objective.named_parameters():
        if name.startswith("transitions"):
            key = min(CRF_LEARNING_RATE_FACTOR * recipe.learning_rate, 0.02), 0.0
        else:
            key = recipe.learning_rate, recipe.weight_decay if weight.ndim > 1 else 0.0
        groups.setdefault(key, []).append(weight)
    # The learning rate is a tensor, so that it can change after a CUDA graph is captured.
    parameter_groups = [
        {"params": weights, "peak": rate, "lr": torch.tensor(rate, device=device), "weight_decay": decay}
        for (rate, decay), weights in groups.items()
    ]
    return torch.optim.AdamW(parameter_groups, fused=True, capturable=device.type == "cuda")
