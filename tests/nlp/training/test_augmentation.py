from dataclasses import replace

import pytest
import torch

from talentgraph.errors import InputError
from talentgraph.nlp.training.augmentation import augment_corpus
from talentgraph.nlp.training.augmentation.sampling import find_editable_words
from talentgraph.nlp.training.config import Method
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.corpus_writer import write_examples
from talentgraph.nlp.training.examples import Example, build_example_from_tokens
from talentgraph.records import Span
from tests.nlp.training.toy_data import PHRASES, make_recipe

CPU = torch.device("cpu")


def partition_words(example):
    """Return the words inside the spans and those outside, each with its tag."""
    tags = example.to_bio_tags(("drink", "food"))
    words = [(example.text[start:end], tag) for (start, end), tag in zip(example.words, tags, strict=True)]
    return [word for word in words if word[1] != "O"], [word for word in words if word[1] == "O"]


def generate_pairs(data_directory, method, **changes):
    corpus = read_corpus(data_directory / "train.jsonl")
    variants = augment_corpus(corpus, make_recipe(data_directory, augment=method, **changes), CPU)
    assert len(variants) > 50
    return [(corpus.examples[variant.row["id"]], variant) for variant in variants]


@pytest.mark.parametrize("method", sorted(set(Method) - {Method.DAGA, Method.DELETION}))
def test_words_change_one_for_one_and_tags_stay(data_directory, method):
    for original, variant in generate_pairs(data_directory, method):
        assert variant.text != original.text
        assert variant.to_bio_tags(("drink", "food")) == original.to_bio_tags(("drink", "food"))


@pytest.mark.parametrize(
    ("method", "side"), [(Method.CONTEXT, 0), (Method.DELETION, 0), (Method.KEYWORD, 1), (Method.MELM, 1)]
)
def test_method_changes_only_words_inside_or_only_outside_spans(data_directory, method, side):
    for original, variant in generate_pairs(data_directory, method):
        assert partition_words(variant)[side] == partition_words(original)[side]


def test_there_are_n_different_variants_and_a_seed_repeats_them(data_directory):
    generated = generate_pairs(data_directory, Method.CONTEXT, variants=5)
    assert len({variant.text for original, variant in generated if original is generated[0][0]}) == 5
    assert (
        generated
        == generate_pairs(data_directory, Method.CONTEXT, variants=5)
        != generate_pairs(data_directory, Method.CONTEXT, variants=5, seed=2)
    )


def test_daga_generates_sentences_with_mostly_correct_tags(data_directory):
    variants = augment_corpus(
        read_corpus(data_directory / "train.jsonl"), make_recipe(data_directory, augment=Method.DAGA), CPU
    )
    is_correct = [
        PHRASES.get(variant.text[span.start : span.end].rstrip("s")) == span.label
        for variant in variants
        for span in variant.spans
    ]
    assert len(variants) > 100
    assert sum(is_correct) > 0.8 * len(is_correct)


def test_parts_of_names_are_not_editable():
    example = Example("Knows C++, Node.js and (good) SkillsJava; a Master's.", (Span(36, 40, "skill"),))
    assert list(find_editable_words(example).values()) == ["Knows", "and", "good"]


def test_both_layers_survive_deletion_and_a_round_trip(data_directory, tmp_path):
    layers = [["O", "B-wish", "I-wish", "O"], ["O", "O", "B-thing", "O"]]
    example = build_example_from_tokens(["we", "like", "tea", "today"], layers, {}).replace_words(
        {0: "", 2: "soups", 3: ""}
    )
    corpus = read_corpus(data_directory / "dev.jsonl")
    corpus = replace(corpus, format="skillspan", layers={"wish": ("wish",), "thing": ("thing",)})
    write_examples(tmp_path / "out.json", corpus, [example])
    [reloaded] = read_corpus(tmp_path / "out.json").examples
    assert (reloaded.text, reloaded.spans) == ("like soups", (Span(0, 10, "wish"), Span(5, 10, "thing")))


def test_encoder_without_a_masked_language_head_is_rejected(data_directory, tmp_path):
    from transformers import AutoModel, AutoTokenizer

    for auto_class in (AutoModel, AutoTokenizer):
        auto_class.from_pretrained(data_directory / "encoder").save_pretrained(tmp_path)
    with pytest.raises(InputError) as error:
        generate_pairs(data_directory, Method.CONTEXT, language_model=str(tmp_path))
    assert error.value.code == "not_masked_language_model"
