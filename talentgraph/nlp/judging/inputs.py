"""Builds the relevance model's inputs, which do not depend on its parameters."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from talentgraph.nlp.judging.criteria import Criterion
from talentgraph.nlp.judging.record import CvBatch
from talentgraph.nlp.judging.relevance import Terms, Words
from talentgraph.nlp.judging.vocabulary import MIN_HASHED_ID, Vocabulary, hash_entity_key
from talentgraph.records import Label
from talentgraph.text.requirement_words import GENERIC_QUALIFICATION_WORDS

MAX_WORD_TERMS, MAX_ENTITY_TERMS = 40, 16
_MAX_ENTITY_WORDS = 4


class _Term(NamedTuple):
    requirement: int
    matching_ids: Sequence[int]
    word_ids: Sequence[int]
    attributes: Sequence[float]
    is_distinctive: bool = False
    is_designator: bool = False


def build_requirement_terms(
    criteria: Sequence[Criterion], vocabulary: Vocabulary, narrower_keys: Mapping[str, Sequence[str]] = {}
) -> Terms:
    """An entity's term also matches the entities that `narrower_keys` lists for it."""
    terms, generic_ids = [], vocabulary.encode(GENERIC_QUALIFICATION_WORDS.split())
    for index, criterion in enumerate(criteria):
        entities = criterion.entities[:MAX_ENTITY_TERMS]
        entity_word_ids = [vocabulary.encode([entity.phrase]) for entity in entities]
        phrases = [criterion.text, *(entity.phrase for entity in entities)]
        own_ids, designator_ids = map(vocabulary.encode, ([criterion.text], criterion.required_designators))
        for rank, id in enumerate(vocabulary.encode(phrases)[:MAX_WORD_TERMS]):
            is_in_entity = any(id in ids for ids in entity_word_ids)
            flags = [id >= MIN_HASHED_ID, vocabulary.is_bigram(id), is_in_entity, 1 / (1 + rank), 0]
            is_distinctive = id in own_ids and id not in generic_ids and not vocabulary.is_bigram(id)
            inputs = [1, *flags, *(False for _ in Label)]
            terms.append(_Term(index, [id], [id], inputs, is_distinctive, id in designator_ids))
        for entity, word_ids in zip(entities, entity_word_ids, strict=True):
            keys = [entity.key, *narrower_keys.get(entity.key, ())]
            flags = [0, 0, 0, 1 / len(entities), 1 / max(len(word_ids), 1)]
            labels = [entity.label is label for label in Label]
            terms.append(_Term(index, list(map(hash_entity_key, keys)), word_ids, [0, *flags, *labels]))
    word_rows = np.full((len(terms), _MAX_ENTITY_WORDS), MIN_HASHED_ID)
    for row, term in zip(word_rows, terms, strict=True):
        row[: len(term.word_ids)] = term.word_ids[:_MAX_ENTITY_WORDS]
    attributes = np.array([term.attributes for term in terms], np.float32).reshape(-1, 6 + len(Label))
    return Terms(
        word_rows.clip(max=len(vocabulary)),
        attributes,
        np.equal.outer(np.arange(len(criteria)), [term.requirement for term in terms]).astype(np.float32),
        np.array([criterion.attributes for criterion in criteria], np.float32),
        np.array([(id, index) for index, term in enumerate(terms) for id in term.matching_ids]).reshape(
            -1, 2
        ),
        np.array([term.is_distinctive for term in terms], np.float32),
        np.array([term.is_designator for term in terms], np.float32),
    )


class WordIndex:
    """Numbers the distinct tokens of successive batches. The hashes that no term matches share one number."""

    def __init__(self, terms: Terms, vocabulary: Vocabulary) -> None:
        matching_ids, self._term_indexes = terms.matches.T.astype(np.uint32)
        self._term_count, self._row_count, self._word_count = len(terms.attributes), len(vocabulary), 0
        self._hashes = np.unique(
            np.append(matching_ids[matching_ids >= MIN_HASHED_ID], np.uint32(0xFFFFFFFF))
        )
        self._matching_ids = self._compact_ids(matching_ids)
        self._numbers = np.full(self._row_count + len(self._hashes) + 1, -1, np.int32)

    def add_batch(self, batch: CvBatch) -> Words:
        token_ids, first_number = self._compact_ids(batch.tokens), self._word_count
        is_used = np.zeros(len(self._numbers), np.bool_)
        is_used[token_ids] = is_used[self._matching_ids] = True
        new_ids = np.flatnonzero(is_used & (self._numbers < 0))
        self._word_count += len(new_ids)
        self._numbers[new_ids] = np.arange(first_number, self._word_count)
        exact_matches = np.zeros((len(new_ids), self._term_count), np.float32)
        if not first_number:
            exact_matches[self._numbers[self._matching_ids], self._term_indexes] = 1
        incidence = csr_array(
            (np.ones(len(token_ids), np.float32), self._numbers[token_ids], batch.token_starts),
            (len(batch.passages), self._word_count),
        )
        return Words(new_ids.clip(max=self._row_count), exact_matches, incidence)

    def find_exact_matches(self, words: Words) -> csr_array:
        """Return passages by terms: above 0 where the passage has the very word or entity."""
        return words.incidence[:, self._numbers[self._matching_ids]] @ csr_array(
            np.eye(self._term_count, dtype=np.float32)[self._term_indexes]
        )

    def _compact_ids(self, ids: NDArray[np.uint32]) -> NDArray[np.intp]:
        compacted, hashed = ids.astype(np.intp), np.flatnonzero(ids >= MIN_HASHED_ID)
        ranks = self._hashes.searchsorted(ids[hashed])
        compacted[hashed] = self._row_count + (ranks + 1) * (self._hashes[ranks] == ids[hashed])
        return compacted
