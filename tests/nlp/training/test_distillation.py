import pytest

from talentgraph.errors import InputError
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.distillation import extract_passages, label_passages
from talentgraph.nlp.training.examples import Example
from talentgraph.progress import ignore_progress
from talentgraph.records import Document, DocumentKind

BOILERPLATE = "We are an employer that values every one of its people."


def make_prose(topic):
    return " ".join(f"Part {n} of the {topic} work needs Python in {topic} teams." for n in range(5))


def make_ad(id, text):
    return Document(DocumentKind.AD, f"s:{id}", text, fields={"record_id": id})


def test_a_repeated_sentence_is_taken_once():
    documents = [make_ad(topic, f"{BOILERPLATE} {make_prose(topic)}") for topic in ("sales", "care")]
    assert list(extract_passages(documents, [])) == [
        f"{BOILERPLATE} {make_prose('sales')}",
        make_prose("care"),
    ]


def test_nothing_of_the_held_out_examples_is_taken():
    documents = [make_ad(topic, make_prose(topic)) for topic in ("sales", "care", "audit")]
    held_out = [Example("Another excerpt.", (), {"id": "sales"}), Example(make_prose("care")[:70], (), {})]
    assert list(extract_passages(documents, held_out)) == [make_prose("audit")]


def test_labelling_resumes_a_truncated_file_and_rejects_any_other(tmp_path):
    texts, teacher, output_path = (
        [f"You need experience with {tool}." for tool in ("SQL", "Java", "Excel")],
        Tagger(),
        tmp_path / "a",
    )
    label_passages(teacher, list(texts), output_path, 3, ignore_progress)
    complete_output = output_path.read_text()
    assert {
        example.text[example.spans[0].start : example.spans[0].end]
        for example in read_corpus(output_path).examples
    } == {
        "SQL",
        "Java",
        "Excel",
    }
    output_path.write_text(complete_output[:-20])
    label_passages(teacher, list(texts), output_path, 3, ignore_progress)
    assert output_path.read_text() == complete_output
    output_path.write_text("my notes")
    with pytest.raises(InputError) as error:
        label_passages(teacher, texts, output_path, 3, ignore_progress)
    assert error.value.code == "passage_file_mismatch"
    assert output_path.read_text() == "my notes"
