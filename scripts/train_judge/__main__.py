"""`python -m scripts.train_judge DATA CACHE` writes the packaged judge, and prints the score's fit."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from more_itertools import chunked, flatten

from scripts.train_judge.batches import RelevanceBatch, build_batch, group_examples
from scripts.train_judge.corpus import Corpus, read_corpus
from scripts.train_judge.embeddings import choose_terms, initialize_embeddings
from scripts.train_judge.examples import Example, Extractions, build_examples, encode_cv, extract_corpus
from scripts.train_judge.marks import build_mark_examples, fit_classifier, measure_marks
from scripts.train_judge.processes import map_in_processes
from scripts.train_judge.relevance import fit_relevance
from scripts.train_judge.score import fit_score, score_pools
from scripts.train_judge.similarity import fit_similarity
from scripts.train_judge.teacher import Teacher
from scripts.train_judge.topic import fit_topic_layer
from scripts.train_judge.unlabelled import Job, encode_ad_as_cv, sample_blocks
from talentgraph.nlp.devices import resolve_device
from talentgraph.nlp.judging.judge import Judge
from talentgraph.nlp.judging.vocabulary import JUDGE_PATH, Vocabulary
from talentgraph.nlp.tagging.cuda import get_torch_device
from talentgraph.queries.matching.ads import AdFeatures
from talentgraph.queries.matching.requirements import MAX_KEY_COUNT, draft_requirements

ENCODER_NAME = "sentence-transformers/all-mpnet-base-v2"
BLOCK_COUNT, WRITTEN_EXAMPLE_REPEATS = 3000, 2


def list_phrases(corpus: Corpus, extractions: Extractions) -> list[str]:
    """Return the wordings that name skills, whatever their case."""
    return [
        *(mention.entity.phrase for extraction in extractions.values() for mention in extraction.mentions),
        *(requirement.text for pool in corpus.pools for requirement in pool.requirements),
        *(text for each in corpus.passages for text in (each.requirement, *each.passages)),
    ]


def build_labelled_batches(examples: Sequence[Example], vocabulary: Vocabulary) -> list[list[RelevanceBatch]]:
    """Return each batch in both wordings."""
    marked = [each for each in examples if each.marks.size]
    written = [each for each in marked if each.is_written]
    groups = group_examples(marked) + group_examples(written) * (WRITTEN_EXAMPLE_REPEATS - 1)
    items = [(group, wording) for group in groups for wording in range(2)]
    return list(chunked(map_in_processes(lambda item: build_batch(*item, vocabulary), items), 2))


def build_unlabelled_batches(
    corpus: Corpus, extractions: Extractions, examples: Sequence[Example], vocabulary: Vocabulary
) -> list[RelevanceBatch]:
    ads = [extractions[ad.text] for ad in corpus.ads]
    drafts = map_in_processes(lambda ad: draft_requirements(AdFeatures.from_extraction(ad)), ads)
    jobs = [
        *(
            Job(ad, [each.criterion for each in own[:MAX_KEY_COUNT]])
            for ad, own in zip(ads, drafts, strict=True)
        ),
        *(
            Job(extractions[each.pool.ad.text], each.wordings[0])
            for each in examples
            if each.pool and each.marks.size
        ),
    ]
    collections = [
        map_in_processes(lambda cv: encode_cv(extractions[cv.text], vocabulary), corpus.cvs),
        map_in_processes(lambda ad: encode_ad_as_cv(ad, vocabulary), ads),
        [cv for each in examples if each.pool and each.is_written for cv in each.cvs],
    ]
    blocks = list(sample_blocks(jobs, collections, BLOCK_COUNT))
    return map_in_processes(lambda block: build_batch([block], 0, vocabulary), blocks)


def fit_ranking_models(
    judge: Judge, examples: Sequence[Example], extractions: Extractions
) -> dict[str, float]:
    """Add all that builds on the relevance model to `judge.parameters`, and return the parts' points."""
    real = [each for each in examples if not (each.is_held_out or each.is_written)]
    # On examples that the earlier models have seen, the later ones would overrate them.
    held_out = [each for each in examples if each.is_held_out]
    judge.parameters = {
        **judge.parameters,
        **fit_similarity(judge, real, extractions),
        **fit_classifier(build_mark_examples(judge, held_out)),
        "topic_layer": fit_topic_layer(judge, held_out, extractions),
        "loss_layer": 0,
    }
    points, loss_layer = fit_score(list(score_pools(judge, held_out, extractions)))
    judge.parameters = {**judge.parameters, "loss_layer": loss_layer}
    return points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds ads/, cvs/ and matching/")
    parser.add_argument("cache", type=Path, help="a file for the extractions")
    options = parser.parse_args()
    corpus = read_corpus(options.data)
    extractions = extract_corpus(corpus, options.cache)
    word_weights = choose_terms(corpus.texts, list_phrases(corpus, extractions))
    vocabulary = Vocabulary(list(word_weights))
    examples = build_examples(corpus, extractions, vocabulary)
    training = [each for each in examples if not each.is_held_out]
    labelled = build_labelled_batches(training, vocabulary)
    # The teacher needs a GPU. Without one, the judge learns from the labels alone.
    has_gpu = resolve_device("auto") == "cuda"
    unlabelled = build_unlabelled_batches(corpus, extractions, training, vocabulary) if has_gpu else []

    device = get_torch_device(resolve_device("auto"))
    labelled = [[batch.to_tensors(device) for batch in wordings] for wordings in labelled]
    unlabelled, targets = [batch.to_tensors(device) for batch in unlabelled], []
    if has_gpu:
        batches = [*flatten(labelled), *unlabelled]
        # Most pairs of a labelled batch have no mark, and a mark says nothing of the other passages.
        unlabelled += [wordings[0] for wordings in labelled]
        texts = flatten((*batch.requirement_texts, *batch.passage_texts) for batch in batches)
        (teacher := Teacher(ENCODER_NAME, texts, device)).fit(labelled)
        targets = teacher.label_batches(unlabelled)
    embeddings = initialize_embeddings(vocabulary.terms, ENCODER_NAME, device)
    parameters = fit_relevance(
        labelled, list(zip(unlabelled, targets, strict=True)), word_weights, embeddings
    )

    judge = Judge(vocabulary, parameters)
    print("points:", fit_ranking_models(judge, examples, extractions))
    print(measure_marks(judge, [each for each in examples if each.is_held_out]))
    judge.save(JUDGE_PATH)


if __name__ == "__main__":
    main()
