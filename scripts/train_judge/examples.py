"""Runs the product's extraction on the labelled texts, and caches the results on disk."""

import pickle
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from more_itertools import distribute

from scripts.train_judge.corpus import Corpus, LabelledCv, LabelledPassages, LabelledPool, LabelledRequirement
from scripts.train_judge.processes import map_in_processes
from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.extraction import Extractor
from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.encoding import encode_document, encode_passages
from talentgraph.nlp.judging.passages import Passage, split_passages
from talentgraph.nlp.judging.record import PASSAGE_DTYPE, SUMMARY_DTYPE, CvBatch, Group, MatchRecord
from talentgraph.nlp.judging.vocabulary import Vocabulary
from talentgraph.nlp.parsing.clauses import REQUIREMENT_PREFIX
from talentgraph.nlp.tagging.tagger import Tagger
from talentgraph.queries.matching.requirements import convert_clause_to_requirements
from talentgraph.records import Document, DocumentKind, Extraction, RequirementClause

MARKS = "NPM"
UNLABELLED, NOT_SHOWN, PARTIAL, MET = range(-1, 3)

Extractions = dict[str, Extraction]
"""By the document's text."""


class EncodedCv(NamedTuple):
    record: MatchRecord
    passage_texts: tuple[str, ...]
    """What the teacher reads of each passage."""


class Example(NamedTuple):
    """Some requirements and the CVs that were marked for them."""

    pool: LabelledPool | None
    cvs: Sequence[EncodedCv]
    wordings: Sequence[Sequence[Criterion]]
    """The requirements in the labeller's words, and in the ad's."""
    marks: np.ndarray
    """CVs by requirements: the index in `MARKS`."""
    evidence: np.ndarray
    """CVs by requirements: the index of a passage, or -1."""

    @property
    def is_held_out(self) -> bool:
        return bool(self.pool and self.pool.is_held_out)

    @property
    def is_written(self) -> bool:
        """Whether a model wrote the CVs."""
        return not self.pool or bool(self.pool.cvs[0].reason)

    @property
    def batch(self) -> CvBatch:
        return CvBatch.from_records([cv.record for cv in self.cvs])


@cache
def _load_extractor() -> Extractor:
    return Extractor(Tagger(device="auto", threads=1), PhraseEncoder.load())


def extract_corpus(corpus: Corpus, cache_path: Path) -> Extractions:
    """Delete the cache after a change to the models or the rules."""
    extractions: Extractions = pickle.loads(cache_path.read_bytes()) if cache_path.exists() else {}
    wordings = [
        *(
            text
            for pool in corpus.pools
            for each in pool.requirements
            for text in (each.text, each.quote)
            if text
        ),
        *(text for each in corpus.passages for text in (each.requirement, *each.passages)),
    ]
    documents = [
        *(document for pool in corpus.pools for document in (pool.ad, *(cv.document for cv in pool.cvs))),
        *corpus.cvs,
        *corpus.ads,
        *map(_wrap_wording, wordings),
    ]
    pending = list({each.text: each for each in documents if each.text not in extractions}.values())
    batches = list(map(list, distribute(len(pending) // 200 + 1, pending)))
    for batch in map_in_processes(lambda batch: _load_extractor().extract(batch), batches):
        extractions |= {extraction.document.text: extraction for extraction in batch}
    cache_path.write_bytes(pickle.dumps(extractions))
    return extractions


def encode_cv(extraction: Extraction, vocabulary: Vocabulary) -> EncodedCv:
    # A passage without words is not in the record.
    passages = [each for each in split_passages(extraction) if encode_passages([each], vocabulary)[0]]
    texts = (" ".join(each.text.split() or [entity.phrase for entity in each.entities]) for each in passages)
    return EncodedCv(encode_document(extraction, vocabulary), tuple(texts))


def build_examples(corpus: Corpus, extractions: Extractions, vocabulary: Vocabulary) -> list[Example]:
    texts = list({cv.document.text for pool in corpus.pools for cv in pool.cvs})
    encoded = map_in_processes(lambda text: encode_cv(extractions[text], vocabulary), texts)
    cvs = dict(zip(texts, encoded, strict=True))
    return [
        *(_build_pool_example(pool, extractions, cvs) for pool in corpus.pools if pool.cvs),
        *(_build_passage_example(labelled, extractions, vocabulary) for labelled in corpus.passages),
    ]


def _build_pool_example(
    pool: LabelledPool, extractions: Extractions, cvs: Mapping[str, EncodedCv]
) -> Example:
    return Example(
        pool,
        [cvs[cv.document.text] for cv in pool.cvs],
        [
            [_build_criterion(extractions, each, each.text) for each in pool.requirements],
            [_build_criterion(extractions, each, each.quote or each.text) for each in pool.requirements],
        ],
        np.array([list(map(MARKS.index, cv.marks)) for cv in pool.cvs]),
        np.array([_locate_evidence(cv, cvs[cv.document.text].record) for cv in pool.cvs]),
    )


def _build_passage_example(
    labelled: LabelledPassages, extractions: Extractions, vocabulary: Vocabulary
) -> Example:
    """Each passage is a CV of its own."""
    cvs = []
    for text in labelled.passages:
        entities = [mention.entity for mention in extractions[_wrap_wording(text).text].mentions]
        encoded = encode_passages([Passage((0, len(text)), Group.EDUCATION, text, entities)], vocabulary)
        cvs.append(EncodedCv(MatchRecord(bytes(SUMMARY_DTYPE.itemsize), b"", *encoded), (text,)))
    criterion = _build_criterion(extractions, LabelledRequirement(labelled.requirement), labelled.requirement)
    marks = np.array([[MARKS.index(mark)] for mark in labelled.marks])
    return Example(None, cvs, [[replace(criterion, level=None)]] * 2, marks, np.full_like(marks, -1))


def _build_criterion(extractions: Extractions, requirement: LabelledRequirement, wording: str) -> Criterion:
    extraction = extractions[text := _wrap_wording(wording).text]
    clause = RequirementClause(len(REQUIREMENT_PREFIX), len(text), requirement.kind, years=requirement.years)
    draft, *others = convert_clause_to_requirements(text, clause, extraction.mentions)
    return Criterion.from_clause(text, clause, extraction.mentions) if others else draft.criterion


def _locate_evidence(cv: LabelledCv, record: MatchRecord) -> list[int]:
    """The labels' offsets are into the text before cleaning, so the passage is found by its first words."""
    starts, ends = np.frombuffer(record.passages, PASSAGE_DTYPE)["span"].T.astype(int)
    indexes = []
    for quote in cv.evidence or [None] * len(cv.marks):
        offsets = (cv.document.text.find(quote[:length]) for length in (60, 15) if quote)
        offset = next((offset for offset in offsets if offset >= 0), -10)
        indexes.append(next(iter(np.flatnonzero((starts <= offset + 3) & (offset < ends))), -1))
    return indexes


def _wrap_wording(wording: str) -> Document:
    """Return an ad that has only `wording`, for tagging it."""
    return Document(DocumentKind.AD, "", REQUIREMENT_PREFIX + " ".join(wording.split()))
