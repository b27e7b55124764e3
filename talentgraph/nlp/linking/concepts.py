"""Entity linking to a taxonomy: retrieval by embedding, then reranking by character n-grams."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Protocol

import numpy as np
from more_itertools import chunked

from talentgraph.nlp.encoders.phrase import Vectors, tokenize_phrase
from talentgraph.nlp.grouping.alias_tables import get_alias_entry, list_entity_aliases
from talentgraph.nlp.grouping.normalization import (
    Words,
    clean_wording,
    load_word_list,
    nominalize_phrase,
    singularize_word,
    singularize_words,
    to_normalized_words,
)
from talentgraph.records import Entity, Label
from talentgraph.taxonomy import Concept
from talentgraph.text.lexicon import is_english_word
from talentgraph.vectors import normalize_vectors

NGRAM_WEIGHT = 0.3
SENTENCE_ENCODER_WEIGHT = 0.6
MAX_RERANKED_CONCEPTS = 30
MIN_LINK_SCORE = 0.82
MIN_LINK_MARGIN = 0.03
_BATCH_SIZE = 1024
_QUALIFIER = re.compile(r" \([^()]*\)$")


class TextEncoder(Protocol):
    def encode(self, phrases: Sequence[str]) -> Vectors: ...


def encode_concepts(concepts: Sequence[Concept], encoder: TextEncoder) -> Vectors:
    """Return one vector per concept, from its name, the mean of its labels and its description."""
    label_counts = np.array([1 + len(concept.aliases) for concept in concepts])
    starts = np.cumsum(label_counts) - label_counts
    label_vectors = encoder.encode([label for concept in concepts for label in concept.labels])
    description_vectors = encoder.encode([concept.description or concept.name for concept in concepts])
    label_means = normalize_vectors(np.add.reduceat(label_vectors, starts))
    return normalize_vectors(label_vectors[starts] + 2 * label_means + description_vectors)


class ConceptIndex:
    """The concepts of one pillar. `sentence_model` is a second encoder with its `encode_concepts` result."""

    def __init__(
        self,
        concepts: Sequence[Concept],
        phrase_encoder: TextEncoder,
        sentence_model: tuple[TextEncoder, Vectors] | None = None,
    ) -> None:
        self.concepts = concepts
        self._encoders = [phrase_encoder]
        self._vectors = encode_concepts(concepts, phrase_encoder)
        if sentence_model:
            self._encoders.append(sentence_model[0])
            self._vectors = np.hstack(
                [(1 - SENTENCE_ENCODER_WEIGHT) * self._vectors, SENTENCE_ENCODER_WEIGHT * sentence_model[1]]
            )
        self._ngram_index = _NgramIndex(concepts)

    def score_phrases(self, phrases: Sequence[str], min_score: float = -1) -> Vectors:
        """Return the concept scores of each phrase. Those that cannot reach `min_score` are not reranked."""
        vectors = np.hstack([encoder.encode(phrases) for encoder in self._encoders])
        scores: Vectors = ((1 - NGRAM_WEIGHT) * vectors) @ self._vectors.T
        for phrase, row in zip(phrases, scores, strict=True):
            candidates = np.flatnonzero(row >= min_score - NGRAM_WEIGHT)
            if len(candidates) > MAX_RERANKED_CONCEPTS:
                order = np.argpartition(-row[candidates], MAX_RERANKED_CONCEPTS)
                candidates = candidates[order[:MAX_RERANKED_CONCEPTS]]
            if len(candidates):
                similarities = self._ngram_index.compute_similarities(phrase, candidates.tolist())
                row[candidates] += NGRAM_WEIGHT * np.array(similarities)
        return scores

    def link_entities(self, entities: Sequence[Entity]) -> Iterator[tuple[Concept, float] | None]:
        """Yield the concept and score of each entity, or None where no concept clearly matches."""
        by_name, by_alias = self._indexes_by_name_and_alias
        for batch in chunked(entities, _BATCH_SIZE):
            scores = self.score_phrases([entity.name for entity in batch], MIN_LINK_SCORE - MIN_LINK_MARGIN)
            for entity, row in zip(batch, scores, strict=True):
                forms = {_normalize_label(wording) for wording in (entity.name, *list_entity_aliases(entity))}
                name_matches = {index for form in forms for index in by_name.get(form, ())}
                alias_matches = {index for form in forms for index in by_alias.get(form, ())}
                homonyms = [index for index in name_matches if _is_homonym(entity, self.concepts[index])]
                row[homonyms] = -1
                yield self._select_concept(entity, row, name_matches.difference(homonyms), alias_matches)

    def _select_concept(
        self, entity: Entity, scores: Vectors, name_matches: set[int], alias_matches: set[int]
    ) -> tuple[Concept, float] | None:
        if name_matches:
            # Equal unqualified names are synonyms. Several qualified ones are senses of one word.
            unqualified = [
                index for index in sorted(name_matches) if not _QUALIFIER.search(self.concepts[index].name)
            ]
            if not unqualified and len(name_matches) > 1:
                return None
            return self.concepts[max(unqualified or name_matches, key=scores.__getitem__)], 1.0
        # A product must match a label: React is not "react to emergencies", whatever their similarity.
        if _is_product(entity):
            scores = np.where(np.isin(np.arange(len(scores)), list(alias_matches)), scores, -1)
        best_index = int(scores.argmax())
        concept, score = self.concepts[best_index], float(scores[best_index])
        if score < MIN_LINK_SCORE or np.count_nonzero(scores > score - MIN_LINK_MARGIN) > 1:
            return None
        return None if _is_narrower_or_broader(entity, concept) else (concept, round(score, 3))

    @cached_property
    def _indexes_by_name_and_alias(self) -> tuple[dict[Words, set[int]], dict[Words, set[int]]]:
        by_name, by_alias = defaultdict(set), defaultdict(set)
        for index, concept in enumerate(self.concepts):
            by_name[_normalize_label(concept.name)].add(index)
            for alias in concept.aliases:
                by_alias[_normalize_label(alias)].add(index)
        return by_name, by_alias


def _is_product(entity: Entity) -> bool:
    entry = get_alias_entry(entity.label, to_normalized_words(entity.name))
    return entry is not None and entry.is_product


def _is_homonym(entity: Entity, concept: Concept) -> bool:
    """Return whether `entity` and `concept` share only the spelling of one dictionary word.

    A taxonomy writes a common noun in lower case, a product with a capital and an acronym in capitals.
    Each of these is another sense: "assembly" is not "Assembly", and Apache's "Spark" is not "SPARK".
    """
    label = _QUALIFIER.sub("", concept.name)
    if entity.label is not Label.TECHNICAL_SKILL or not is_english_word(label):
        return False
    if label.isupper() or entity.name.isupper():
        return label.isupper() != entity.name.isupper() and label.casefold() == entity.name.casefold()
    return label[0].isupper() != _is_product(entity)


def _is_narrower_or_broader(entity: Entity, concept: Concept) -> bool:
    """Return whether one name only specializes the other: a coach need not be a "business coach"."""
    entity_words, concept_words = set(_normalize_label(entity.name)), set(_normalize_label(concept.name))
    if entity.label is Label.TITLE and concept_words < entity_words:
        return not load_word_list("other jobs").isdisjoint(entity_words - concept_words)
    filler_words = load_word_list("empty in concepts") | load_word_list("empty heads")
    return entity_words < concept_words and not concept_words - entity_words <= filler_words


def _normalize_label(wording: str) -> Words:
    """Return the form that "Manage budgets" and "budget management (finance)" have in common."""
    words = to_normalized_words(clean_wording(_QUALIFIER.sub("", wording)))
    return singularize_words((words and nominalize_phrase(words)) or words)


class _NgramIndex:
    """IDF-weighted cosine similarity over character 4-grams."""

    def __init__(self, concepts: Sequence[Concept]) -> None:
        labels = [label for concept in concepts for label in concept.labels]
        ngrams: Counter[str] = Counter()
        for word, count in Counter(tokenize_phrase(" ".join(labels))).items():
            ngrams.update(dict.fromkeys(_extract_character_ngrams(word), count))
        self._unseen_weight = (1 + math.log(len(labels))) ** 2
        self._weights = {
            ngram: (1 + math.log(max(len(labels) / count, 1))) ** 2 for ngram, count in ngrams.items()
        }
        self._get_label_vectors = cache(
            lambda index: [self._compute_ngrams_and_norm(label) for label in concepts[index].labels]
        )

    def compute_similarities(self, phrase: str, indexes: Sequence[int]) -> list[float]:
        """Return the similarity of `phrase` to the nearest label of each concept in `indexes`."""
        ngrams, norm = self._compute_ngrams_and_norm(phrase)
        get_weight = self._weights.__getitem__
        return [
            max(
                math.fsum(map(get_weight, ngrams & label_ngrams)) / (norm * label_norm)
                for label_ngrams, label_norm in self._get_label_vectors(index)
            )
            for index in indexes
        ]

    def _compute_ngrams_and_norm(self, phrase: str) -> tuple[frozenset[str], float]:
        ngrams = frozenset(
            ngram for word in tokenize_phrase(phrase) for ngram in _extract_character_ngrams(word)
        )
        return ngrams, math.sqrt(math.fsum(self._weights.get(ngram, self._unseen_weight) for ngram in ngrams))


@lru_cache(maxsize=1 << 16)
def _extract_character_ngrams(word: str) -> tuple[str, ...]:
    padded = f" {singularize_word(word)} "
    return tuple(padded[start : start + 4] for start in range(max(1, len(padded) - 3)))
