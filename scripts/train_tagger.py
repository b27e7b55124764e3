"""Train the packaged tagger, on a GPU if there is one: `python scripts/train_tagger.py DATA WORK`.

Three large teachers are trained on the labelled sets. A small student is distilled from them on those sets,
on the unlabelled ads and CVs, and on variants of both. Each step saves its result in WORK, from which a
second run resumes.
"""

import argparse
import json
import multiprocessing
import random
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import torch

from talentgraph.cli.output import show_progress
from talentgraph.nlp.devices import resolve_device
from talentgraph.nlp.tagging.cuda import get_torch_device
from talentgraph.nlp.tagging.decoding import ScoreMatrix
from talentgraph.nlp.tagging.span_model import SpanModel
from talentgraph.nlp.training.augmentation import augment_corpus
from talentgraph.nlp.training.batching import PackedSequences
from talentgraph.nlp.training.config import Method, Recipe
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.distillation import extract_passages, sample_sentences
from talentgraph.nlp.training.evaluation import evaluate_corpus
from talentgraph.nlp.training.examples import Corpus, Example
from talentgraph.nlp.training.initialization import initialize_tagger
from talentgraph.nlp.training.loop import run_training_loop
from talentgraph.nlp.training.model import TrainableTagger
from talentgraph.nlp.training.saving import describe_corpora, export_and_evaluate_model
from talentgraph.nlp.training.supervised import train_on_corpora
from talentgraph.nlp.training.targets import build_teacher_targets
from talentgraph.nlp.training.train import DISTILLATION_TEMPERATURE
from talentgraph.records import Document, DocumentKind, Label, Span

TEACHER_ENCODER = "FacebookAI/roberta-large"
TEACHER = Recipe(TEACHER_ENCODER, epochs=5, learning_rate=2.5e-5, batch_size=32, weight_decay=0.1)
TEACHER_SEEDS = (1, 2, 3)
DISTILLATION = Recipe(epochs=7, learning_rate=6e-4, batch_size=320, weight_decay=0.05, em=True)
VARIANTS = Recipe(augment=Method.CONTEXT, language_model=TEACHER_ENCODER)
# Tuned on the dev sets: the teachers are overconfident, and so is their student.
MIN_CONFIDENCE = 0.6
SHARD_COUNT = 6

HARD_CASES_PATH = Path(__file__).with_name("tagger_cases.txt")
_MARKED = re.compile(r"\[([^]|]*)\|(\w+)]")
_SHORT_LABELS = dict(zip(("title", "tech", "soft", "lang", "field", "level"), map(str, Label), strict=True))


def select_device() -> torch.device:
    return get_torch_device(resolve_device("auto"))


def parse_marked_example(line: str) -> Example:
    """Parse a line such as "fluent [German|lang]"."""
    text, *rest = _MARKED.split(line.replace("\\n", "\n"))
    spans = []
    for wording, label, following_text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        spans.append(Span(len(text), len(text) + len(wording), _SHORT_LABELS[label]))
        text += wording + following_text
    return Example(text, tuple(spans))


def read_train_corpora(data_directory: Path) -> list[Corpus]:
    six_types = read_corpus(data_directory / "spans/six-types/train.jsonl")
    cases = [parse_marked_example(line) for line in HARD_CASES_PATH.read_text(encoding="utf-8").splitlines()]
    return [
        six_types,
        replace(six_types, path=HARD_CASES_PATH, examples=cases),
        read_corpus(data_directory / "spans/skillspan/train.json.gz"),
    ]


def read_dev_corpora(data_directory: Path) -> list[Corpus]:
    return [
        read_corpus(data_directory / "spans/six-types/dev.jsonl"),
        read_corpus(data_directory / "spans/skillspan/dev.json.gz"),
    ]


def read_held_out_corpora(data_directory: Path) -> list[Corpus]:
    return [*read_dev_corpora(data_directory), read_corpus(data_directory / "spans/skillspan/test.json.gz")]


def print_scores(name: str, model: SpanModel, corpora: Iterable[Corpus]) -> None:
    for corpus in corpora:
        print(
            name,
            corpus.path.name,
            {metrics["label"]: metrics["f1"] for metrics in evaluate_corpus(model, corpus)},
            flush=True,
        )


def write_passages(data_directory: Path, work_directory: Path) -> None:
    """Write the unlabelled passages, excluding all text of the dev and test sets."""
    from talentgraph.ingest.files import read_files

    paths = [
        *sorted(data_directory.glob("ads/*/ads.jsonl.gz")),
        data_directory / "cvs/livecareer/cvs.jsonl.gz",
    ]
    documents = [item for item in read_files(paths, DocumentKind.AD) if isinstance(item, Document)]
    british = read_corpus(data_directory / "spans/green/valid.txt.gz").examples
    documents.append(Document(DocumentKind.AD, "green", "\n".join(example.text for example in british)))
    texts = list(
        extract_passages(
            documents,
            [example for corpus in read_held_out_corpora(data_directory) for example in corpus.examples],
        )
    )
    (work_directory / "passages.json").write_text(json.dumps(texts))


def train_teacher(data_directory: Path, work_directory: Path, seed: int) -> None:
    tagger, recipe = initialize_tagger(
        read_train_corpora(data_directory), replace(TEACHER, seed=seed), select_device()
    )
    train_on_corpora(tagger, read_train_corpora(data_directory), recipe)
    print_scores(f"teacher {seed}", tagger.to_span_model(), read_dev_corpora(data_directory))
    torch.save(tagger.bfloat16(), work_directory / f"teacher-{seed}.pt")


def load_ensemble(work_directory: Path, seeds: Iterable[int]) -> SpanModel:
    device = select_device()
    models = [
        torch.load(work_directory / f"teacher-{member}.pt", device, weights_only=False).to_span_model()
        for member in seeds
    ]

    def score_windows(inputs: Sequence[list[int]]) -> list[ScoreMatrix]:
        return [
            sum(logits) / len(models)
            for logits in zip(*(member.score(inputs) for member in models), strict=True)
        ]

    return SpanModel(models[0].tokenizer, models[0].scheme, score_windows)


def label_shard(data_directory: Path, work_directory: Path, shard: int) -> None:
    """Label the original texts with all teachers, and the more numerous variants with one."""
    corpora, rng = read_train_corpora(data_directory), random.Random(shard)
    student, _ = initialize_tagger(corpora, replace(DISTILLATION, em=False), torch.device("cpu"))
    tokenizer_and_scheme = student.tokenizer, student.scheme
    labelled_texts = [example.text for corpus in corpora for example in corpus.examples]
    texts = json.loads((work_directory / "passages.json").read_text())[shard::SHARD_COUNT]
    # The hard cases are few, so every shard generates its own variants of them.
    to_vary = [
        *texts,
        *labelled_texts[shard::SHARD_COUNT],
        *(example.text for example in corpora[1].examples * 2),
    ]
    unlabelled = replace(corpora[0], examples=[Example(text, ()) for text in to_vary])
    variants = [
        variant.text for variant in augment_corpus(unlabelled, replace(VARIANTS, seed=shard), select_device())
    ]
    original_texts = [*texts, *sample_sentences(texts, 0.5, rng), *labelled_texts[shard::2]]
    parts = [
        build_teacher_targets(
            load_ensemble(work_directory, TEACHER_SEEDS), original_texts, *tokenizer_and_scheme
        ),
        build_teacher_targets(
            load_ensemble(work_directory, [TEACHER_SEEDS[shard % len(TEACHER_SEEDS)]]),
            [*variants, *sample_sentences(variants, 0.25, rng)],
            *tokenizer_and_scheme,
        ),
    ]
    PackedSequences.concatenate(parts).save(work_directory / f"lessons-{shard}.npz")


def train_student(data_directory: Path, work_directory: Path) -> TrainableTagger:
    tagger, recipe = initialize_tagger(read_train_corpora(data_directory), DISTILLATION, select_device())
    tagger.temperature = DISTILLATION_TEMPERATURE
    sequences = PackedSequences.concatenate(
        map(PackedSequences.load, sorted(work_directory.glob("lessons-*.npz")))
    )
    run_training_loop(tagger, sequences, recipe, work_directory / "student.pt", progress=show_progress)
    return tagger


def export_student(tagger: TrainableTagger, data_directory: Path, work_directory: Path) -> None:
    tagger.scheme = replace(tagger.scheme, least_confidence=MIN_CONFIDENCE)
    recipes = {"teacher": TEACHER, "distillation": DISTILLATION, "variants": VARIANTS}
    provenance = {
        "command": "python scripts/train_tagger.py DATA WORK",
        "recipe": {name: recipe.to_dict() for name, recipe in recipes.items()},
        "data": {
            "train": describe_corpora(read_train_corpora(data_directory)),
            "dev": describe_corpora(read_dev_corpora(data_directory)),
        },
    }
    print(
        *export_and_evaluate_model(
            tagger, work_directory / "tagger", provenance, read_dev_corpora(data_directory)
        ),
        sep="\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    data_directory, work_directory = vars(parser.parse_args()).values()
    work_directory.mkdir(exist_ok=True)
    if not (work_directory / "passages.json").exists():
        write_passages(data_directory, work_directory)
    # Parallel processes keep the GPU busy while each one prepares its text.
    with ProcessPoolExecutor(
        SHARD_COUNT, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for step, numbers, file_pattern in (
            (train_teacher, TEACHER_SEEDS, "teacher-{}.pt"),
            (label_shard, range(SHARD_COUNT), "lessons-{}.npz"),
        ):
            for job in [
                pool.submit(step, data_directory, work_directory, number)
                for number in numbers
                if not (work_directory / file_pattern.format(number)).exists()
            ]:
                job.result()
    export_student(train_student(data_directory, work_directory), data_directory, work_directory)
    print_scores(
        "teachers together",
        load_ensemble(work_directory, TEACHER_SEEDS),
        read_held_out_corpora(data_directory),
    )


if __name__ == "__main__":
    main()
