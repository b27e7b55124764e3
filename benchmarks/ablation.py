"""An ablation study of the training methods: `python -m benchmarks.ablation DATA RESULTS`.

Each run selects its epoch on dev, and scores test once. RESULTS gets one line per run; a second call resumes.
"""

import argparse
import json
import multiprocessing
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from talentgraph.nlp.devices import resolve_device
from talentgraph.nlp.tagging.cuda import get_torch_device
from talentgraph.nlp.training.config import Method, Pooling, Recipe
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.evaluation import evaluate_corpus
from talentgraph.nlp.training.examples import Corpus
from talentgraph.nlp.training.initialization import initialize_tagger
from talentgraph.nlp.training.supervised import train_on_corpora

SEEDS = (1, 2, 3)
ROBERTA = "FacebookAI/roberta-base"
PAPER_CONFIG = Recipe(epochs=10, batch_size=32, weight_decay=0.2, patience=3)
BASELINES = (Method.DELETION, Method.SYNONYM, Method.SWAP, Method.SPELLING, Method.MELM, Method.DAGA)
METHODS: dict[str, dict[str, Any]] = {
    "plain": {},
    "EM": {"em": True},
    "context": {"augment": Method.CONTEXT},
    "context + EM": {"augment": Method.CONTEXT, "em": True},
    "keyword + EM": {"augment": Method.KEYWORD, "em": True},
    **{str(method): {"augment": method} for method in BASELINES},
    "CRF": {"crf": True},
    "mean pooling": {"pooling": Pooling.MEAN},
    "max pooling": {"pooling": Pooling.MAX},
    "BiLSTM-CRF": {"bilstm": True, "crf": True, "epochs": 12, "batch_size": 32},
}
CORPUS_FILES = {
    "SkillSpan skill": ("spans/skillspan", "train.json.gz", "dev.json.gz", "test.json.gz"),
    "WNUT": ("ner/wnut17", "wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated"),
    "GUM": ("ner/gum", "gum-train.conll", "gum-test.conll"),
    "six types": ("spans/six-types", "train.jsonl", "dev.jsonl"),
}


class AblationRun(NamedTuple):
    corpus: str
    encoder: str
    method: str
    seed: int

    @property
    def recipe(self) -> Recipe:
        # The six types have no test split, so they train for a fixed time and nothing is chosen on dev.
        recipe = Recipe() if self.corpus == "six types" else PAPER_CONFIG
        if self.encoder == "RoBERTa-base":
            recipe = replace(recipe, encoder=ROBERTA, learning_rate=2e-5 if recipe is PAPER_CONFIG else None)
        return replace(recipe, seed=self.seed, **METHODS[self.method])


def list_runs() -> Iterator[AblationRun]:
    extreme_methods = ["plain", "context + EM"]
    plan = [
        ("SkillSpan skill", "MiniLM", list(METHODS)[:5], SEEDS),
        ("SkillSpan skill", "RoBERTa-base", extreme_methods, SEEDS),
        ("SkillSpan skill", "MiniLM", list(map(str, BASELINES)), SEEDS[:1]),
        (
            "six types",
            "MiniLM",
            ["BiLSTM-CRF", "CRF", "mean pooling", "max pooling", *extreme_methods],
            SEEDS[:1],
        ),
        ("six types", "RoBERTa-base", ["plain"], SEEDS[:1]),
        ("GUM", "MiniLM", extreme_methods, SEEDS),
        ("WNUT", "MiniLM", extreme_methods, SEEDS),
    ]
    for corpus, encoder, methods, seeds in plan:
        yield from (AblationRun(corpus, encoder, method, seed) for method in methods for seed in seeds)


def read_splits(data_directory: Path, name: str) -> tuple[Corpus, Corpus, Corpus]:
    directory, *files = CORPUS_FILES[name]
    train, *other_splits = (read_corpus(data_directory / directory / file) for file in files)
    if name == "SkillSpan skill":
        return (
            _select_skill_layer(train),
            _select_skill_layer(other_splits[0]),
            _select_skill_layer(other_splits[1]),
        )
    if name == "GUM":  # It has no dev split.
        train_count = len(train.examples) * 85 // 100
        return (
            replace(train, examples=train.examples[:train_count]),
            replace(train, examples=train.examples[train_count:]),
            other_splits[0],
        )
    return train, other_splits[0], other_splits[-1]


def _select_skill_layer(corpus: Corpus) -> Corpus:
    examples = [
        replace(example, spans=tuple(span for span in example.spans if span.label == "skill"))
        for example in corpus.examples
    ]
    return replace(corpus, layers={"skill": ("skill",)}, examples=examples)


def train_and_evaluate(run: AblationRun, data_directory: Path, device: str) -> dict[str, Any]:
    started = time.monotonic()
    train, dev, test = read_splits(data_directory, run.corpus)
    tagger, recipe = initialize_tagger([train], run.recipe, get_torch_device(device))
    train_on_corpora(tagger, [train], recipe, [dev])
    model = tagger.to_span_model()
    scores = {"dev": evaluate_corpus(model, dev), "test": evaluate_corpus(model, test)}
    return {"run": run, **scores, "seconds": round(time.monotonic() - started)}


def print_table(results: list[dict[str, Any]]) -> None:
    groups = defaultdict(list)
    for result in sorted(results, key=lambda result: list(list_runs()).index(AblationRun(*result["run"]))):
        groups[tuple(result["run"][:3])].append(result)
    print(
        "| data | encoder | method | seeds | dev | test | token | half span | one token |\n"
        + "|---" * 9
        + "|"
    )
    for names, group in groups.items():
        cells = [*names, str(len(group))]
        for split, metric in [
            ("dev", "f1"),
            *(("test", name) for name in ("f1", "token", "half_span", "one_token")),
        ]:
            values = [result[split][-1][metric] for result in group]
            spread = f" ± {stdev(values):.1f}" if len(values) > 1 and metric == "f1" else ""
            cells.append(f"{fmean(values):.1f}{spread}")
        print("| " + " | ".join(cells) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("results", type=Path)
    parser.add_argument("--jobs", type=int, default=1, help="concurrent runs, to keep a GPU busy")
    parser.add_argument("--device", default="auto")
    options = parser.parse_args()
    options.results.touch()
    results = [json.loads(line) for line in options.results.read_text().splitlines()]
    finished_runs, device = (
        {AblationRun(*result["run"]) for result in results},
        resolve_device(options.device),
    )
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        futures = [
            pool.submit(train_and_evaluate, run, options.data, device)
            for run in list_runs()
            if run not in finished_runs
        ]
        for future in as_completed(futures):
            if error := future.exception():
                print(f"A run failed: {error!r}", error.__cause__, flush=True)
                continue
            results.append(future.result())
            with options.results.open("a") as file:
                print(json.dumps(results[-1]), file=file)
    print_table(results)
    raise SystemExit(len(results) < len(list(list_runs())))


if __name__ == "__main__":
    main()
