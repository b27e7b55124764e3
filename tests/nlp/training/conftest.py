"""A toy language with two labels, and a tiny transformer that can learn it in a second."""

import pytest
import torch
from transformers import BertConfig, BertForMaskedLM, BertTokenizer

from tests.nlp.training.toy_data import FILLER_WORDS, PHRASES, train_toy_model, write_toy_corpus


@pytest.fixture(scope="session")
def data_directory(tmp_path_factory):
    data_directory = tmp_path_factory.mktemp("training")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *FILLER_WORDS,
        *" ".join(PHRASES).split(),
        "##s",
        ",",
    ]
    vocabulary = {word: index for index, word in enumerate(words)}
    BertTokenizer(vocab=vocabulary).save_pretrained(data_directory / "encoder")
    size = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    torch.manual_seed(0)
    BertForMaskedLM(BertConfig(vocab_size=len(words), **size)).save_pretrained(data_directory / "encoder")
    write_toy_corpus(data_directory / "train.jsonl", 120, seed=1)
    write_toy_corpus(data_directory / "dev.jsonl", 30, seed=2)
    write_toy_corpus(data_directory / "rough.jsonl", 60, seed=3)
    return data_directory


@pytest.fixture(scope="session")
def dev_metrics(data_directory):
    """The dev metrics of a model that is trained once, into `data_directory / "model"`."""
    return train_toy_model(data_directory, "model")
