import random
from pathlib import Path

import numpy as np
import pytest
import torch

from scripts.train_structure.batches import BatchStream, TrainingData
from scripts.train_structure.corpus import LABEL_DATE, LabelledText, Segment, read_markup
from scripts.train_structure.export import export_network
from scripts.train_structure.hard_cases import read_hard_cases
from scripts.train_structure.optimization import fit_network
from scripts.train_structure.scoring import compute_field_f1
from scripts.train_structure.tasks import AdTask, CvTask
from scripts.train_structure.templates import read_grammar
from talentgraph.errors import InputError
from talentgraph.nlp.structure.model import load_tokenizer
from talentgraph.nlp.structure.parser import StructureParser
from talentgraph.nlp.training.structure_network import StructureNetwork, WordEmbedding

DATASETS = Path(__file__).parents[3] / "datasets"
MARKUP_PATHS = sorted(DATASETS.glob("cv-structure/*.txt"))
WORD_LISTS = {
    "given_name": ["Ana"],
    "surname": ["Silva"],
    "non_latin_name": ["李明"],
    "street": ["1 High Street"],
    "company": ["Acme Ltd"],
    "advertiser": ["Northwind"],
    "school": ["Hull College"],
    "title": ["Welder"],
    "field": ["Physics"],
    "town": ["Leeds, UK"],
    "skill": ["payroll"],
    "soft_skill": ["tact"],
    "tool": ["Excel"],
}
PARTLY_LABELLED_AD = LabelledText.from_segments(
    "", [Segment("Know "), Segment("SQL", "key", None, "skill/required")]
)


def make_training_data(labelled, grammar_name):
    grammar = read_grammar(DATASETS / "templates/shared.txt", DATASETS / f"templates/{grammar_name}.txt")
    return TrainingData(labelled, ["Cook\nCompany Name City , State"], WORD_LISTS, grammar)


@pytest.mark.parametrize("path", MARKUP_PATHS, ids=lambda path: path.name)
def test_dataset_file_parses(path):
    cvs = list(read_markup(path))
    assert cvs
    assert [cv.id for cv in cvs if not cv.spans or not cv.id.startswith(path.stem)] == []


@pytest.mark.parametrize(
    "markup",
    ["<title>Cook</>", "<degree 1 passed>BA</>", "<dates 1 2019>2019</>", "<name>Ana", "<town>Leeds</>"],
)
def test_invalid_markup_is_rejected(tmp_path, markup):
    path = tmp_path / "cvs.txt"
    path.write_text(f"=== x-1\n{markup}\n", encoding="utf-8")
    with pytest.raises(InputError, match="CV x-1"):
        list(read_markup(path))


@pytest.mark.parametrize(
    ("task_type", "labelled", "grammar_name"),
    [(CvTask, list(read_markup(MARKUP_PATHS[0])), "cvs"), (AdTask, [PARTLY_LABELLED_AD], "ads")],
    ids=["cv", "ad"],
)
def test_examples_vary_and_keep_spans_aligned(task_type, labelled, grammar_name):
    task = task_type(make_training_data(labelled, grammar_name), random.Random(0))
    examples = [task.sample_labelled() for _ in range(300)]
    assert len({example.text for example in examples}) > 100
    assert [example.text for example in examples if "</>" in example.text or "{" in example.text] == []
    texts = [example.text[span.start : span.end] for example in examples for span in example.spans]
    assert [text for text in texts if text != text.strip()] == []


def test_each_hard_case_has_a_qualified_cv_and_a_mark_for_each_requirement():
    cases = list(read_hard_cases(DATASETS))
    assert {case.cvs[0].reason for case in cases} == {"qualified"}
    assert [case.id for case in cases if {len(cv.marks) for cv in case.cvs} != {len(case.requirements)}] == []


def test_a_student_learns_from_its_teacher_on_unlabelled_text():
    torch.manual_seed(0)
    tokenizer, data = load_tokenizer(), make_training_data([PARTLY_LABELLED_AD], "ads")
    teacher, student = (
        StructureNetwork(
            WordEmbedding(torch.randn(tokenizer.get_vocab_size(), 8), 8), 16, AdTask.heads[-1].columns.stop
        )
        for _ in range(2)
    )
    minor_tag = 3
    teacher.eval().head[1].bias.data[minor_tag] = 20
    batches = BatchStream(tokenizer, AdTask, data, 128, unlabelled_share=1)
    fit_network(student, batches, AdTask.heads, [2e-2] * 10, teacher)
    tokens, line_starts, _ = next(iter(batches))
    assert student(tokens, line_starts)[0, 0, AdTask.heads[0].columns].argmax() == minor_tag


def test_a_word_outside_the_key_requirements_may_be_a_minor_one():
    task = AdTask(make_training_data([PARTLY_LABELLED_AD], "ads"), random.Random(0))
    mask = task.encode_targets(PARTLY_LABELLED_AD, [(0, 4), (5, 8)])
    assert mask[:, task.heads[0].columns].tolist() == [[1, 0, 0, 1, 1], [0, 1, 0, 0, 0]]


def test_trained_network_is_exported_and_reloaded(tmp_path):
    torch.manual_seed(0)
    tokenizer, cvs = load_tokenizer(), list(read_markup(MARKUP_PATHS[0]))[:1]
    embedding = WordEmbedding(torch.randn(tokenizer.get_vocab_size(), 8), 32)
    network = StructureNetwork(embedding, 32, CvTask.heads[-1].columns.stop, dropout=0.0)
    batches = BatchStream(tokenizer, CvTask, make_training_data(cvs, "cvs"), 512)
    fit_network(network, batches, CvTask.heads, np.interp(range(200), (0, 50, 200), (0, 2e-2, 0)).tolist())
    export_network(network, tokenizer, tmp_path / "cv.onnx")
    predicted = StructureParser(tmp_path / "cv.onnx").predict_spans(cvs[0].text, LABEL_DATE)
    assert compute_field_f1(cvs, [predicted])["section"] > 0.7
