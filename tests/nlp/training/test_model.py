"""Each part of the model, compared with a reference computation."""

from itertools import product

import numpy as np
import pytest
import torch

from talentgraph.errors import InputError
from talentgraph.nlp.tagging.cuda import score_in_batches
from talentgraph.nlp.tagging.decoding import TagScheme
from talentgraph.nlp.training.config import Pooling
from talentgraph.nlp.training.corpus_reader import read_corpus
from talentgraph.nlp.training.evaluation import evaluate_corpus
from talentgraph.nlp.training.initialization import initialize_tagger
from talentgraph.nlp.training.loop import run_training_loop
from talentgraph.nlp.training.model import compute_crf_loss
from talentgraph.nlp.training.supervised import train_on_corpora
from talentgraph.nlp.training.targets import build_gold_targets
from tests.nlp.training.toy_data import make_recipe

CPU = torch.device("cpu")
INPUTS = [[2, 5, 6, 11, 12, 3], [2, 13, 3], [2, 14, 15, 7, 3]]


@pytest.fixture(scope="module")
def corpus(data_directory):
    return read_corpus(data_directory / "train.jsonl")


def test_embedding_manipulation_matches_the_paper(data_directory, corpus):
    tagger, _ = initialize_tagger([corpus], make_recipe(data_directory, em=True), CPU)
    model, head = tagger.model, tagger.model.classifier

    def compute_states(text):
        return model.bert(torch.tensor([tagger.tokenizer.encode(text).ids])).last_hidden_state[0]

    wordings = [example.text[span.start : span.end] for example in corpus.examples for span in example.spans]
    vector = torch.stack([compute_states(wording)[1:-1].mean(0) for wording in wordings]).mean(0)
    logits = model(torch.tensor([tagger.tokenizer.encode("we like tea").ids])).logits[0]
    torch.testing.assert_close(logits, head.linear((compute_states("we like tea") + vector) / 2))


def test_the_folded_and_unfolded_models_agree(data_directory, corpus):
    tagger, resolved_recipe = initialize_tagger([corpus], make_recipe(data_directory, em=True, epochs=1), CPU)
    train_on_corpora(tagger, [corpus], resolved_recipe)
    unfolded = np.concatenate(score_in_batches(tagger.model, INPUTS))
    manipulated = tagger.model.classifier
    tagger.model.classifier = manipulated.to_linear()
    np.testing.assert_allclose(np.concatenate(score_in_batches(tagger.model, INPUTS)), unfolded, atol=1e-5)
    tagger.model.classifier = manipulated.linear
    assert not np.allclose(np.concatenate(score_in_batches(tagger.model, INPUTS)), unfolded, atol=0.1)


def test_crf_matches_exhaustive_path_enumeration():
    torch.manual_seed(0)
    scores, transitions = torch.randn(4, 3), torch.randn(3, 3)
    paths = list(product(range(3), repeat=4))
    totals = [scores[range(4), path].sum() + transitions[(0, *path[:-1]), path].sum() for path in paths]
    probabilities = torch.stack(totals).softmax(0)

    # The second position is a word's later sub-word, and the last is padding.
    padded, targets = torch.randn(1, 6, 3), torch.zeros(1, 6, 3)
    padded[0, [0, 2, 3, 4]], targets[0, [0, 2, 3, 4], (1, 2, 0, 1)] = scores, 1
    torch.testing.assert_close(
        compute_crf_loss(padded, targets, transitions), -probabilities[paths.index((1, 2, 0, 1))].log()
    )

    marginals = np.einsum("p,pwt->wt", probabilities, np.eye(3)[np.array(paths)])
    scheme = TagScheme((("skill",),), transitions=[transitions.tolist()])
    np.testing.assert_allclose(
        np.exp(scheme.compute_word_scores(scores.numpy(), [0, 1, 2, 3], 0)), marginals, atol=1e-5
    )


@pytest.mark.parametrize("pooling", Pooling)
def test_training_and_tagging_pool_sub_words_alike(data_directory, corpus, pooling):
    tagger, _ = initialize_tagger([corpus], make_recipe(data_directory, pooling=pooling), CPU)
    single_example_corpus = type(corpus)(corpus.path, corpus.format, corpus.layers, corpus.examples[:1])
    ids, starts, probabilities = build_gold_targets(
        single_example_corpus, tagger.tokenizer, tagger.scheme
    ).columns
    assert not starts.all()
    [logits] = score_in_batches(tagger.eval().model, [ids.tolist()])
    word_starts = np.flatnonzero(starts)
    expected = -(
        tagger.scheme.compute_word_scores(logits, list(word_starts), 0) * probabilities[word_starts]
    ).sum()
    batch = (torch.from_numpy(column)[None] for column in (np.ones_like(starts), ids, starts, probabilities))
    assert tagger(*batch).item() == pytest.approx(expected, abs=1e-4)


def test_early_stopping_keeps_the_best_epoch(data_directory, corpus):
    tagger, resolved_recipe = initialize_tagger(
        [corpus], make_recipe(data_directory, epochs=9, patience=2), CPU
    )
    scores, weights = iter([0, 0, 50, 70, 60, 70 - 1e-9, 99]), []

    def score_dev():
        weights.append(tagger.model.classifier.weight.clone())
        return next(scores)

    run_training_loop(
        tagger,
        build_gold_targets(corpus, tagger.tokenizer, tagger.scheme),
        resolved_recipe,
        score_dev=score_dev,
    )
    assert len(weights) == 6
    assert torch.equal(tagger.model.classifier.weight, weights[3])


def limit_batch_size(max_rows, model):
    def check_batch_size(module, args, inputs):
        if len(inputs["input_ids"]) > max_rows:
            raise torch.OutOfMemoryError

    return model.register_forward_pre_hook(check_batch_size, with_kwargs=True)


def test_running_out_of_memory_shrinks_the_batch(data_directory, corpus):
    tagger, resolved_recipe = initialize_tagger([corpus], make_recipe(data_directory), CPU)
    with limit_batch_size(3, tagger.model):
        train_on_corpora(tagger, [corpus], resolved_recipe)
        assert evaluate_corpus(tagger.to_span_model(), corpus)[-1]["f1"] == 100
    unlimited_logits = score_in_batches(tagger.model, INPUTS)
    with limit_batch_size(1, tagger.model):
        for actual, reference in zip(score_in_batches(tagger.model, INPUTS), unlimited_logits, strict=True):
            np.testing.assert_allclose(actual, reference, atol=1e-4)
    with limit_batch_size(0, tagger.model):
        for operation in (
            lambda: score_in_batches(tagger.model, INPUTS),
            lambda: train_on_corpora(tagger, [corpus], resolved_recipe),
        ):
            with pytest.raises(InputError) as error:
                operation()
            assert error.value.code == "gpu_out_of_memory"


def test_a_new_head_starts_at_the_frequencies_of_its_tags(data_directory, corpus):
    tagger, _ = initialize_tagger([corpus], make_recipe(data_directory, em=True), CPU)
    rows = build_gold_targets(corpus, tagger.tokenizer, tagger.scheme)
    tagger.initialize_bias(rows)
    counts = rows.columns[-1].sum(axis=0, dtype=float)
    probabilities = (
        torch.tensor(np.concatenate(score_in_batches(tagger.eval().model, INPUTS))).softmax(1).mean(0)
    )
    np.testing.assert_allclose(probabilities, counts / counts.sum(), atol=0.06)
