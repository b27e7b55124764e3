"""A tiny transformer is trained, exported and loaded again."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from typer.testing import CliRunner

from talentgraph.cli import app
from talentgraph.errors import InputError
from talentgraph.nlp.tagging.cuda import load_torch_model, score_in_batches
from talentgraph.nlp.tagging.tagger import CARD_FILE, WEIGHTS_FILE, Tagger
from talentgraph.records import Span
from tests.nlp.training.toy_data import train_toy_model, write_toy_corpus

SENTENCE = "we like red wine with soup"
SPANS = [Span(8, 16, "drink"), Span(22, 26, "food")]


def run_tagger_command(*arguments):
    result = CliRunner().invoke(app, ["tagger", *map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_exported_model_has_learnt_its_own_labels(data_directory, dev_metrics):
    assert [(score["label"], score["f1"]) for score in dev_metrics] == [
        ("drink", 100),
        ("food", 100),
        ("micro", 100),
    ]
    tagger = Tagger(data_directory / "model")
    assert tagger.tag([SENTENCE]) == [SPANS]
    assert tagger.card["dev_scores"] == dev_metrics
    assert tagger.card["data"]["train"][0]["examples"] == 120
    assert "--em" in tagger.card["command"].split()
    assert str(data_directory) not in json.dumps(tagger.card)


def test_a_model_is_never_overwritten(data_directory, dev_metrics):
    with pytest.raises(InputError) as error:
        train_toy_model(data_directory, "model")
    assert error.value.code == "model_exists"


def test_interrupted_run_resumes_to_the_same_weights(data_directory, dev_metrics, tmp_path):
    stages = []

    @contextmanager
    def interrupt_once(description, total=None):
        steps = []
        stages.append((total, steps))

        def advance(count):
            steps.append(count)
            if len(stages) == 2 and sum(steps) > total * 0.6:
                raise KeyboardInterrupt

        yield advance

    with pytest.raises(KeyboardInterrupt):
        train_toy_model(data_directory, tmp_path, progress=interrupt_once)
    train_toy_model(data_directory, tmp_path, progress=interrupt_once)
    (warm_up, skipped), (total, steps) = stages[2:4]
    assert (skipped, steps[0]) == ([warm_up], total // 2)
    assert Tagger(tmp_path).id == Tagger(data_directory / "model").id


def test_torch_reads_the_same_weights(data_directory, dev_metrics):
    inputs = [[2, 5, 6, 11, 12, 3], [2, 13, 3]]
    through_torch = score_in_batches(load_torch_model(data_directory / "model" / WEIGHTS_FILE), inputs)
    for onnx_logits, torch_logits in zip(
        Tagger(data_directory / "model").score(inputs), through_torch, strict=True
    ):
        np.testing.assert_allclose(onnx_logits, torch_logits, atol=0.1)


def test_a_model_of_format_1_still_opens(data_directory, dev_metrics, tmp_path):
    old = shutil.copytree(data_directory / "model", tmp_path / "old")
    (old / CARD_FILE).write_text(json.dumps({"format": 1, "id": "a1109a5de1b9", "labels": ["drink", "food"]}))
    assert Tagger(old).tag([SENTENCE]) == [SPANS]


def test_each_layer_of_each_file_gets_a_head(data_directory, tmp_path):
    rows = [
        {"tokens": ["we", "like", drink], "tags_wish": ["O", "B", "I"], "tags_thing": ["O", "O", "B"]}
        for drink in ("tea", "soup") * 20
    ]
    layered = tmp_path / "layered.json"
    layered.write_text("\n".join(map(json.dumps, rows)))
    options = ["--encoder", data_directory / "encoder", "--learning-rate", 5e-3, "--out", tmp_path / "m"]
    run_tagger_command(
        "train",
        data_directory / "train.jsonl",
        layered,
        "--crf",
        "--pooling",
        "mean",
        "--epochs",
        6,
        *options,
    )
    tagger = Tagger(tmp_path / "m")
    assert tagger.scheme.heads == (("drink", "food"), ("wish",), ("thing",))
    assert tagger.tag([SENTENCE]) == [SPANS]
    dev_metrics = run_tagger_command(
        "evaluate", layered, "--model", tmp_path / "m", "--predictions", tmp_path / "out.json"
    )
    assert [(score["label"], score["f1"]) for score in dev_metrics] == [
        ("thing", 100),
        ("wish", 100),
        ("micro", 100),
    ]
    assert list(map(json.loads, (tmp_path / "out.json").read_text().splitlines())) == rows


def test_training_further_adds_a_label_and_keeps_the_others(data_directory, dev_metrics, tmp_path):
    extra_corpus = tmp_path / "more.conll"
    extra_corpus.write_text("we O\nlike O\ntea B-Drink\nand O\nand O\ntoday B-time\n\n" * 5)
    run_tagger_command(
        "train",
        extra_corpus,
        "--start-from",
        data_directory / "model",
        "--epochs",
        1,
        "--out",
        tmp_path / "m",
    )
    tagger = Tagger(tmp_path / "m")
    assert tagger.labels == ["drink", "food", "time"]
    # The new file has neither wine nor any food.
    assert tagger.tag([SENTENCE]) == [SPANS]


def test_a_student_learns_from_unlabelled_text_what_its_labels_do_not_show(
    data_directory, dev_metrics, tmp_path
):
    small_corpus = tmp_path / "few.conll"
    small_corpus.write_text("tea B-drink\nand O\nsoup B-food\n")
    lines = write_toy_corpus(tmp_path / "all.jsonl", 600, seed=4).read_text().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    rows = [{"id": n, "title": "today", "text": "and ".join(texts[n : n + 8])} for n in range(0, 600, 8)]
    (tmp_path / "ads.jsonl").write_text("\n".join(map(json.dumps, rows)))
    run_tagger_command(
        *[
            "train",
            small_corpus,
            "--encoder",
            data_directory / "encoder",
            "--out",
            tmp_path / "m",
            "--learning-rate",
            2e-3,
        ],
        *[
            "--teacher",
            data_directory / "model",
            "--unlabelled",
            tmp_path / "ads.jsonl",
            "--warm-up-epochs",
            20,
        ],
    )
    assert Tagger(tmp_path / "m").tag([SENTENCE]) == [SPANS]


def test_the_bilstm_crf_baseline_trains_and_exports(data_directory, tmp_path):
    options = [
        "--encoder",
        data_directory / "encoder",
        "--dev",
        data_directory / "dev.jsonl",
        "--out",
        tmp_path / "m",
    ]
    assert (
        run_tagger_command("train", data_directory / "train.jsonl", "--bilstm", "--crf", *options)[-1]["f1"]
        == 100
    )


def test_augmented_examples_are_never_scored_on(data_directory, dev_metrics, tmp_path):
    [summary] = run_tagger_command(
        "augment", data_directory / "dev.jsonl", "--method", "spelling", "--out", tmp_path / "more.jsonl"
    )
    assert len((tmp_path / "more.jsonl").read_text().splitlines()) == 30 + summary["variants"] > 60
    with pytest.raises(InputError) as error:
        run_tagger_command("evaluate", tmp_path / "more.jsonl", "--model", data_directory / "model")
    assert error.value.code == "augmented_test_corpus"


def test_command_that_uses_torch_writes_nothing_to_stderr(data_directory, tmp_path):
    arguments = [
        data_directory / "dev.jsonl",
        "--language-model",
        data_directory / "encoder",
        "--out",
        tmp_path / "more",
    ]
    result = subprocess.run(
        [sys.executable, "-m", "talentgraph", "tagger", "augment", *arguments], capture_output=True
    )
    assert (result.returncode, result.stderr) == (0, b"")
