"""Builds the initial model: a Hugging Face encoder with new heads, or a trained tagger."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
import transformers
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer, PreTrainedModel

from talentgraph.errors import InputError
from talentgraph.nlp.tagging.cuda import load_torch_model
from talentgraph.nlp.tagging.decoding import TagScheme
from talentgraph.nlp.tagging.tagger import CONFIG_FILE, WEIGHTS_FILE, Tagger
from talentgraph.nlp.training.bilstm import BiLstm
from talentgraph.nlp.training.config import Recipe
from talentgraph.nlp.training.embedding_manipulation import attach_manipulated_head
from talentgraph.nlp.training.examples import Corpus, group_labels_into_heads, list_tag_names
from talentgraph.nlp.training.model import TrainableTagger


def initialize_tagger(
    corpora: Sequence[Corpus], recipe: Recipe, device: torch.device
) -> tuple[TrainableTagger, Recipe]:
    """Return a model with a head per layer of `corpora`, and `recipe` with its learning rate resolved."""
    torch.manual_seed(recipe.seed)
    trained = Tagger(recipe.start_from) if recipe.start_from else None
    scheme = TagScheme(
        group_labels_into_heads(corpora, trained.scheme.heads if trained else ()), recipe.pooling
    )
    model, tokenizer = (
        _load_tagger_with_new_classifier(trained, scheme)
        if trained
        else _load_pretrained_encoder(recipe.encoder, scheme)
    )
    encoder = (
        BiLstm(model.get_input_embeddings().get_parameter("weight"), scheme.width) if recipe.bilstm else model
    )
    tagger = TrainableTagger(encoder, tokenizer, scheme, recipe.crf).to(device)
    if recipe.em:
        attach_manipulated_head(
            encoder, tokenizer, (example for corpus in corpora for example in corpus.examples)
        )
    return tagger, recipe.resolve_learning_rate(model.config.hidden_size)


@contextmanager
def translate_load_errors(name: str) -> Iterator[None]:
    """Silence Hugging Face's logging, and raise `InputError` if the model `name` fails to load."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError) as error:
        raise InputError(
            "pretrained_model_unloadable",
            "Cannot load the model {name}: {reason}",
            name=name,
            reason=str(error).splitlines()[0],
        ) from None


def _load_pretrained_encoder(name: str, scheme: TagScheme) -> tuple[PreTrainedModel, Tokenizer]:
    with translate_load_errors(name):
        config = AutoConfig.from_pretrained(name, num_labels=scheme.width)
        # Dropout inside attention rules out the fused kernel, which nearly doubles a step on a CPU.
        config.attention_probs_dropout_prob = 0.0
        model = AutoModelForTokenClassification.from_pretrained(
            name, config=config, dtype=torch.float32, ignore_mismatched_sizes=True
        )
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    if len(tokenizer.encode("").ids) != 2:
        raise InputError(
            "special_tokens_missing",
            "{name} adds no start and end token to a text. Choose an encoder like BERT.",
            name=name,
        )
    if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
        _configure_byte_level_tokenizer(tokenizer)
    return model, tokenizer


def _configure_byte_level_tokenizer(tokenizer: Tokenizer) -> None:
    """Tokenize a word the same at a line start, and split punctuation so a span can end inside "++,"."""
    space_normalizers = [
        normalizers.Replace(Regex(r"[^\S\n]+"), " "),
        normalizers.Replace(Regex(r" ?\n\s*"), "\n "),
    ]
    punctuation_splitter = pre_tokenizers.Split(Regex(r"(?<=([^\w\s]))(?!\1)[^\w\s]"), "merged_with_next")
    tokenizer.normalizer = normalizers.Sequence([*space_normalizers, *filter(None, [tokenizer.normalizer])])
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([punctuation_splitter, tokenizer.pre_tokenizer])


@torch.no_grad()
def _load_tagger_with_new_classifier(tagger: Tagger, scheme: TagScheme) -> tuple[PreTrainedModel, Tokenizer]:
    """Return the model of `tagger` with a new output layer that keeps the weights of its labels."""
    if not (tagger.directory / CONFIG_FILE).exists():
        raise InputError(
            "model_not_trainable",
            "{directory} has no {name}. Only a transformer can be trained further.",
            directory=tagger.directory,
            name=CONFIG_FILE,
        )
    model = load_torch_model(tagger.directory / WEIGHTS_FILE)
    old_layer = model.classifier
    assert isinstance(old_layer, torch.nn.Linear)
    new_layer = torch.nn.Linear(old_layer.in_features, scheme.width)
    old_heads = list(zip(tagger.scheme.heads, tagger.scheme.columns, strict=True))
    for labels, columns in zip(scheme.heads, scheme.columns, strict=True):
        if matching_heads := [head for head in old_heads if set(labels) & set(head[0])]:
            old_labels, old_columns = matching_heads[0]
            # A new label starts as a copy of O with a lower bias, so that it changes no prediction.
            new_layer.weight[columns] = old_layer.weight[old_columns.start]
            new_layer.bias[columns] = old_layer.bias[old_columns.start] - 3
            rows = [columns.start + list_tag_names(labels).index(tag) for tag in list_tag_names(old_labels)]
            new_layer.weight[rows], new_layer.bias[rows] = (
                old_layer.weight[old_columns],
                old_layer.bias[old_columns],
            )
    model.classifier = new_layer
    model.config.num_labels = scheme.width
    return model, tagger.tokenizer
