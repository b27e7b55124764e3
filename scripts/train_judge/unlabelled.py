"""Samples unlabelled requirements and documents from the same occupations, for the teacher to label."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scripts.train_judge.examples import UNLABELLED, EncodedCv, Example
from talentgraph.nlp.encoders.phrase import PHRASE_DIMENSIONS
from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.encoding import encode_passages
from talentgraph.nlp.judging.passages import Passage
from talentgraph.nlp.judging.record import SUMMARY_DTYPE, Group, MatchRecord, quantize_vectors
from talentgraph.nlp.judging.vocabulary import Vocabulary
from talentgraph.records import Extraction
from talentgraph.text.sentences import find_sentence_spans

REQUIREMENTS_PER_BLOCK, JOBS_PER_BLOCK, NEAREST_JOB_COUNT = 140, 24, 120
DOCUMENTS_PER_BLOCK, NEAREST_DOCUMENT_COUNT = 22, 220


class Job(NamedTuple):
    ad: Extraction
    criteria: Sequence[Criterion]


def get_profile(extraction: Extraction) -> np.ndarray:
    return np.array(extraction.profile or np.zeros(PHRASE_DIMENSIONS), np.float32)


def encode_ad_as_cv(ad: Extraction, vocabulary: Vocabulary) -> EncodedCv:
    """The public CVs are old, and an ad's sentences have the words that they lack."""
    passages = [
        Passage((start, end), Group.OTHER, ad.document.text[start:end], entities)
        for start, end in find_sentence_spans(ad.document.text)
        if (entities := [mention.entity for mention in ad.mentions if start <= mention.start < end])
    ]
    summary = np.zeros((), SUMMARY_DTYPE)
    summary["profile"] = quantize_vectors(get_profile(ad))
    record = MatchRecord(summary.tobytes(), b"", *encode_passages(passages, vocabulary))
    return EncodedCv(record, tuple(passage.text for passage in passages))


def sample_blocks(
    jobs: Sequence[Job], collections: Sequence[Sequence[EncodedCv]], block_count: int
) -> Iterator[Example]:
    """Each block has documents from each of `collections`."""
    rng, job_profiles = random.Random(0), np.array([get_profile(job.ad) for job in jobs])
    document_profiles = [
        np.frombuffer(b"".join(cv.record.summary for cv in cvs), SUMMARY_DTYPE)["profile"].astype(np.float32)
        for cvs in collections
    ]

    def sample_nearest(similarities: np.ndarray, nearest_count: int, count: int) -> list[int]:
        return rng.sample(np.argsort(-similarities)[:nearest_count].tolist(), count)

    for profile in rng.choices(job_profiles, k=block_count):
        indexes = sample_nearest(job_profiles @ profile, NEAREST_JOB_COUNT, JOBS_PER_BLOCK)
        criteria = list(dict.fromkeys(criterion for index in indexes for criterion in jobs[index].criteria))
        criteria = rng.sample(criteria, min(len(criteria), REQUIREMENTS_PER_BLOCK))
        cvs = [
            cvs[index]
            for cvs, profiles in zip(collections, document_profiles, strict=True)
            for index in sample_nearest(profiles @ profile, NEAREST_DOCUMENT_COUNT, DOCUMENTS_PER_BLOCK)
        ]
        marks = np.full((len(cvs), len(criteria)), UNLABELLED)
        yield Example(None, cvs, [criteria], marks, marks)
