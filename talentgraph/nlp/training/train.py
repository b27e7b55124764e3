"""The training pipeline, from files of labelled examples to a model directory."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from talentgraph.errors import InputError
from talentgraph.nlp.devices import resolve_device
from talentgraph.nlp.tagging.cuda import get_torch_device
from talentgraph.nlp.tagging.tagger import CARD_FILE, Tagger
from talentgraph.nlp.training.batching import PackedSequences
from talentgraph.nlp.training.config import Recipe
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.evaluation import read_test_corpus
from talentgraph.nlp.training.examples import Corpus, Example
from talentgraph.nlp.training.initialization import initialize_tagger
from talentgraph.nlp.training.loop import run_training_loop
from talentgraph.nlp.training.metrics import LabelMetrics
from talentgraph.nlp.training.model import TrainableTagger
from talentgraph.nlp.training.saving import describe_corpora, export_and_evaluate_model
from talentgraph.nlp.training.supervised import load_or_build_sequences, train_on_corpora
from talentgraph.nlp.training.targets import build_gold_targets, build_teacher_targets
from talentgraph.progress import Progress, ignore_progress

DISTILLATION_TEMPERATURE = 2.0


@dataclass(frozen=True, slots=True)
class Distillation:
    """A teacher model, and the unlabelled documents that it labels for the student."""

    teacher: str
    paths: Sequence[Path]
    passages: Callable[[Sequence[Example]], Iterable[str]]
    """Returns the passages of `paths`, excluding the text of the given held-out examples."""


def train_tagger(
    files: Sequence[Path],
    output_directory: Path,
    recipe: Recipe,
    dev: Sequence[Path] = (),
    warm_up: Path | None = None,
    distillation: Distillation | None = None,
    device: str = "auto",
    progress: Progress = ignore_progress,
) -> list[LabelMetrics]:
    """Train a tagger, export it to `output_directory`, and return its metrics on `dev`.

    Training uses the teacher's soft targets first, then the noisy examples of `warm_up`, then `files`.
    """
    if (output_directory / CARD_FILE).exists():
        raise InputError(
            "model_exists",
            "{directory} already holds a model. Choose another directory, or delete it first.",
            directory=output_directory,
        )
    if recipe.patience and not dev:
        raise InputError(
            "dev_corpus_required", "Early stopping needs held-out examples to score each epoch on."
        )
    device = resolve_device(device)
    teacher = Tagger(distillation.teacher, device) if distillation else None
    known_labels = Tagger(recipe.start_from).scheme.labels if recipe.start_from else set()
    corpora = []
    for file in files:
        corpora.append(read_corpus(file, known_labels))
        known_labels |= corpora[-1].labels
    if not any(example.spans for corpus in corpora for example in corpus.examples):
        raise InputError("corpus_without_spans", "{path} has no spans to train on.", path=files[0])
    dev_corpora = [read_test_corpus(path, known_labels) for path in dev]
    warm_up_corpora = [read_corpus(warm_up, known_labels)] if warm_up else []
    if warm_up_corpora and (unknown_labels := warm_up_corpora[0].labels - known_labels):
        raise InputError(
            "unknown_warm_up_labels",
            "{path} has labels that {train_path} lacks: {labels}.",
            path=warm_up,
            train_path=files[0],
            labels=", ".join(sorted(unknown_labels)),
        )

    paths = {"dev": dev, "warm_up": [corpus.path for corpus in warm_up_corpora]}
    data: dict[str, object] = {
        "train": describe_corpora(corpora),
        "warm_up": describe_corpora(warm_up_corpora),
        "dev": describe_corpora(dev_corpora),
    }
    tagger, recipe = initialize_tagger(corpora, recipe, get_torch_device(device))
    texts = []
    if teacher and distillation:
        texts = _collect_distillation_passages(teacher, distillation, tagger, dev_corpora)
        paths |= {"teacher": [Path(distillation.teacher)], "unlabelled": distillation.paths}
        data["unlabelled"] = {"teacher": teacher.id, "passages": len(texts), "sha256": _hash_repr(texts)}

    # The hash ties a checkpoint to its settings and data, so that no other run resumes from it.
    checkpoint_directory = output_directory / f"unfinished-{_hash_repr((recipe, data))[:12]}"
    checkpoint_directory.mkdir(parents=True, exist_ok=True)
    tokenizer, scheme = tagger.tokenizer, tagger.scheme
    tagger.temperature = DISTILLATION_TEMPERATURE if teacher else 1
    if not recipe.start_from:
        targets = (build_gold_targets(corpus, tokenizer, scheme) for corpus in corpora)
        tagger.initialize_bias(PackedSequences.concatenate(targets))
    if teacher:
        build_targets = partial(build_teacher_targets, teacher, texts, tokenizer, scheme, progress)
        sequences = load_or_build_sequences(checkpoint_directory / "taught.npz", build_targets)
        run_training_loop(
            tagger,
            sequences,
            recipe.to_warm_up_recipe(),
            checkpoint_directory / "taught.pt",
            progress=progress,
        )
        tagger.temperature = 1
    for corpus in warm_up_corpora:
        sequences = build_gold_targets(corpus, tokenizer, scheme)
        run_training_loop(
            tagger,
            sequences,
            recipe.to_warm_up_recipe(),
            checkpoint_directory / "rough.pt",
            progress=progress,
        )
    train_on_corpora(tagger, corpora, recipe, dev_corpora, checkpoint_directory, progress)

    provenance = {"command": recipe.format_command(files, paths), "recipe": recipe.to_dict(), "data": data}
    scores = export_and_evaluate_model(tagger, output_directory, provenance, dev_corpora, progress)
    shutil.rmtree(checkpoint_directory)
    return scores


def _collect_distillation_passages(
    teacher: Tagger, distillation: Distillation, tagger: TrainableTagger, dev: Sequence[Corpus]
) -> list[str]:
    if not set(teacher.scheme.heads) & set(tagger.scheme.heads):
        raise InputError(
            "teacher_labels_mismatch",
            "The teacher's labels are {teacher_labels}, but the training files have {corpus_labels}. "
            "Train the teacher on the same files.",
            teacher_labels=", ".join(teacher.labels),
            corpus_labels=", ".join(tagger.scheme.heads[0]),
        )
    texts = list(distillation.passages([example for corpus in dev for example in corpus.examples]))
    if not texts:
        raise InputError("no_passages", "The unlabelled documents hold no passage to train on.")
    return texts


def _hash_repr(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
