"""The settings of a training run."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path


class Method(StrEnum):
    """The paper's two augmentations, then its baselines."""

    CONTEXT = "context"
    KEYWORD = "keyword"
    DELETION = "deletion"
    SYNONYM = "synonym"
    SWAP = "swap"
    SPELLING = "spelling"
    MELM = "melm"
    DAGA = "daga"


class Pooling(StrEnum):
    FIRST = "first"
    MEAN = "mean"
    MAX = "max"


@dataclass(frozen=True, slots=True)
class Recipe:
    """The hyperparameters. Their repr, with the class names, identifies the checkpoints of a run."""

    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    start_from: str | None = None
    """A trained tagger to fine-tune instead of `encoder`."""
    epochs: int = 4
    learning_rate: float | None = None
    """None selects a rate from the encoder's hidden size."""
    batch_size: int = 8
    """The mean size. A batch of short examples is larger than one of long examples."""
    weight_decay: float = 0.01
    patience: int | None = None
    """Stop after this many epochs with no better score on dev, and keep the best."""
    seed: int = 1
    warm_up_epochs: int = 1
    augment: Method | None = None
    variants: int = 2
    language_model: str = "FacebookAI/roberta-base"
    em: bool = False
    crf: bool = False
    bilstm: bool = False
    pooling: Pooling = Pooling.FIRST

    def resolve_learning_rate(self, hidden_size: int) -> "Recipe":
        """Return the recipe with a default `learning_rate` if it has none.

        The rate is lower for a wide encoder, which would diverge, and for a trained tagger, which would
        forget.
        """
        if self.learning_rate is not None:
            return self
        rate = 2e-3 if self.bilstm else min(2e-4 * (384 / hidden_size) ** 2, 1e-3)
        return replace(self, learning_rate=rate / 5 if self.start_from else rate)

    def to_warm_up_recipe(self) -> "Recipe":
        """Return the recipe for a large set of noisy labels, with a higher rate and larger batches."""
        return replace(
            self,
            epochs=self.warm_up_epochs,
            learning_rate=self.learning_rate and 3 * self.learning_rate,
            batch_size=2 * self.batch_size,
            patience=None,
        )

    def format_command(self, files: Sequence[Path], paths: Mapping[str, Sequence[Path]]) -> str:
        """Return the command that repeats this run. It has file names only, because models are shared."""
        options = [(name, path.name) for name, option_paths in paths.items() for path in option_paths]
        flags = [
            f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
            for name, value in [*options, *self.to_dict().items()]
            if value is not None and value is not False
        ]
        return shlex.join(
            ["talentgraph", "tagger", "train", *(file.name for file in files), "--out=model", *flags]
        )

    def to_dict(self) -> dict[str, object]:
        return {
            name: Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
            for name, value in asdict(self).items()
        }
