"""Supervised training on labelled corpora and their augmented variants."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from talentgraph.nlp.training.augmentation import augment_corpus
from talentgraph.nlp.training.batching import PackedSequences
from talentgraph.nlp.training.config import Recipe
from talentgraph.nlp.training.evaluation import evaluate_corpus
from talentgraph.nlp.training.examples import Corpus
from talentgraph.nlp.training.loop import run_training_loop
from talentgraph.nlp.training.model import TrainableTagger
from talentgraph.nlp.training.targets import build_gold_targets
from talentgraph.progress import Progress, ignore_progress


def train_on_corpora(
    tagger: TrainableTagger,
    corpora: Sequence[Corpus],
    recipe: Recipe,
    dev: Sequence[Corpus] = (),
    checkpoint_directory: Path | None = None,
    progress: Progress = ignore_progress,
) -> None:
    """Train `tagger` in place. `dev` is used only for early stopping, with `recipe.patience`."""
    device = next(tagger.parameters()).device

    def add_variants(corpus: Corpus) -> Corpus:
        variants = augment_corpus(corpus, recipe, device, progress) if recipe.augment else []
        return replace(corpus, examples=[*corpus.examples, *variants])

    def build_targets() -> PackedSequences:
        return PackedSequences.concatenate(
            build_gold_targets(add_variants(corpus), tagger.tokenizer, tagger.scheme) for corpus in corpora
        )

    def score_dev() -> float:
        model = tagger.to_span_model()
        return fmean(evaluate_corpus(model, corpus)[-1]["f1"] for corpus in dev)

    sequences_path = checkpoint_directory and checkpoint_directory / "labelled.npz"
    checkpoint_path = checkpoint_directory and checkpoint_directory / "labelled.pt"
    sequences = load_or_build_sequences(sequences_path, build_targets) if sequences_path else build_targets()
    run_training_loop(
        tagger, sequences, recipe, checkpoint_path, score_dev if recipe.patience else None, progress
    )


def load_or_build_sequences(path: Path, build: Callable[[], PackedSequences]) -> PackedSequences:
    """Return the sequences cached at `path`, calling `build` first if the file is missing."""
    if not path.exists():
        build().save(path)
    return PackedSequences.load(path)
