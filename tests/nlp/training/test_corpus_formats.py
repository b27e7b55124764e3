import gzip
import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from talentgraph.cli import app
from talentgraph.errors import InputError
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.evaluation import evaluate_file
from talentgraph.nlp.training.examples import group_labels_into_heads
from talentgraph.records import Span

SPANS = [{"start": 5, "end": 13, "label": "drink"}, {"start": 14, "end": 18, "label": "food"}]
ROW = {"text": "some red wine soup", "spans": SPANS}
CONLL = "some\tO\nred\tB-drink\nwine\tI-drink\nsoup\tB-food\n"
EQUIVALENT_FILES = {
    "spans": json.dumps(ROW).encode(),
    "spans with a mark and empty lines": f"\n{json.dumps(ROW)}\r\n\r\n".encode("utf-8-sig"),
    "an indented array": json.dumps([ROW], indent=2).encode(),
    "prodigy": "\n".join(
        json.dumps({**ROW, **changes})
        for changes in (
            {"answer": "accept"},
            {"answer": "accept", "spans": SPANS[:1]},
            {"answer": "reject", "text": "no"},
            {"answer": "ignore", "text": "perhaps"},
        )
    ).encode(),
    "tags": json.dumps(
        {"tokens": ROW["text"].split(), "tags_x": ["O", "B-drink", "I-drink", "B-food"]}
    ).encode(),
    "conll": CONLL.encode(),
    "conll from Windows": CONLL.replace("\n", "\r\n").encode("utf-16"),
    "conll with padding": (" \t\n" + CONLL.replace("\n", "\t\t\n") + "\t\n\n").encode(),
    "conll 2003": b"-DOCSTART- -X- O\n\n# id 1\nsome DT O\nred JJ I-drink\nwine NN I-drink\nsoup NN I-food",
    "bilou in any case": b"some o\nred b-drink\nwine L-Drink\nsoup U-food\n",
}


@pytest.mark.parametrize("name", EQUIVALENT_FILES)
def test_each_format_gives_the_same_example(name, tmp_path):
    (tmp_path / "labels").write_bytes(EQUIVALENT_FILES[name])
    (tmp_path / "labels.gz").write_bytes(gzip.compress(EQUIVALENT_FILES[name]))
    for file in tmp_path.iterdir():
        corpus = read_corpus(file)
        assert [(item.text, item.spans) for item in corpus.examples] == [
            (ROW["text"], tuple(Span(**item) for item in SPANS))
        ]
        assert group_labels_into_heads([corpus]) == (("drink", "food"),)


@pytest.mark.parametrize(
    ("lines", "invalid_lines"),
    [
        (
            [ROW, {**ROW, "text": "t"}, {**ROW, "spans": SPANS * 2}, {"text": "tea"}, "", "not json", "[1]"],
            [2, 3, 4, 6, 7],
        ),
        (
            [{"tokens": ["a"], "tags_x": tags} for tags in (["B"], ["B", "I"], ["X"], [1], None)] + [ROW],
            [2, 3, 4, 5, 6],
        ),
        ([ROW, {"text": "\ud83d", "spans": []}], [2]),
        (["#\tO", "tea", "", "soup food", "#hash B-x"], [2, 4]),
    ],
)
def test_invalid_labels_are_reported_by_file_and_line(lines, invalid_lines, tmp_path):
    path = tmp_path / "bad"
    path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
    with pytest.raises(InputError) as error:
        read_corpus(path)
    assert [line.split(": ")[0] for line in str(error.value).splitlines()[1:]] == [
        f"{path}:{n}" for n in invalid_lines
    ]


def test_layers_that_share_a_label_are_one_head(data_directory):
    corpus = read_corpus(data_directory / "dev.jsonl")
    corpora = [replace(corpus, layers={"spans": tuple(labels)}) for labels in ("ab", "x", "cd", "bc")]
    assert group_labels_into_heads(corpora, known_heads=[("x", "y"), ("z",)]) == (tuple("abcd"), ("x", "y"))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            '{"id": 7, "text": "some tea", "spans": [{"start": 0, "end": 4, "label": "food"}]}',
            '{"id": 7, "text": "some tea", "spans": [{"start": 5, "end": 8, "label": "drink"}]}\n',
        ),
        (
            "-DOCSTART- X O\n\nsome DT B-food\ntea, NN O\n\n\nsoup\tO\n",
            "-DOCSTART- X O\n\nsome DT O\ntea, NN B-drink\n\n\nsoup\tB-food\n\n",
        ),
        ("tea\tO\tB-FOOD\nsoup\tB-Drink\tO\n", "tea\tB-Drink\tO\nsoup\tO\tB-FOOD\n\n"),
    ],
)
def test_predictions_keep_the_format_of_the_input(data_directory, dev_metrics, tmp_path, content, expected):
    tagger, input_path = Tagger(data_directory / "model"), tmp_path / "wrong"
    input_path.write_text(content)
    assert evaluate_file(tagger, input_path, tmp_path / "out")[-1]["f1"] == 0
    assert (tmp_path / "out").read_text() == expected
    assert evaluate_file(tagger, tmp_path / "out")[-1]["f1"] == 100
    with pytest.raises(InputError) as error:
        evaluate_file(tagger, input_path, input_path)
    assert error.value.code == "corpus_output_is_input"


def test_file_without_a_shared_label_is_rejected(data_directory, dev_metrics, tmp_path):
    (tmp_path / "people").write_text("Ada B-person\n")
    with pytest.raises(InputError, match="Its labels are drink, food"):
        evaluate_file(Tagger(data_directory / "model"), tmp_path / "people")


def test_extract_writes_prodigy_tasks_that_can_be_trained_on(tmp_path):
    texts = {"sure": "You have experience with Python and C++.", "blank": "The office is near the station."}
    ads = tmp_path / "ads.jsonl"
    ads.write_text("\n".join(json.dumps({"id": id, "text": text}) for id, text in texts.items()))
    output = CliRunner().invoke(app, ["extract", "ads", str(ads), "--prodigy", "--source", "s"]).stdout
    tasks = list(map(json.loads, output.splitlines()))
    assert [task["meta"]["id"] for task in tasks] == ["s:blank", "s:sure"]
    tokens = [token["text"] for token in tasks[1]["tokens"]]
    assert ["".join(tokens[item["token_start"] : item["token_end"] + 1]) for item in tasks[1]["spans"]] == [
        "Python",
        "C++",
    ]
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    assert evaluate_file(Tagger(), tmp_path / "tasks.jsonl")[-1]["f1"] == 100
