"""Hypernym detection: the frequent entity that a rare phrase implies.

Candidates come from the phrase's own words, and the encoder only filters them. Similarity alone would make
MIG welding a kind of TIG welding.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from talentgraph.nlp.encoders.phrase import PhraseEncoder
from talentgraph.nlp.grouping import entity_for
from talentgraph.nlp.grouping.alias_tables import AliasEntry, load_alias_table
from talentgraph.nlp.grouping.casing import is_proper_noun
from talentgraph.nlp.grouping.normalization import (
    Words,
    get_activity_noun,
    load_word_list,
    read_data_rows,
    singularize_words,
    to_normalized_words,
)
from talentgraph.records import Entity, EntityKey, Label

LINKED_LABELS = (Label.TECHNICAL_SKILL, Label.SOFT_SKILL, Label.TITLE, Label.FIELD_OF_STUDY)
_MAX_PHRASE_WORDS = 8
_RULE_PRIORITY = 5
# The similarity that a candidate needs. Weaker lexical evidence needs a higher one.
_NO_THRESHOLD, _LOW_THRESHOLD, _MEDIUM_THRESHOLD, _HIGH_THRESHOLD = -1, 0.45, 0.7, 0.75


class _HypernymCandidate(NamedTuple):
    child: Entity
    parent: Entity
    wording: str
    """The words of the child that name the parent."""
    priority: int
    """Among accepted candidates the highest priority wins, and then the highest similarity."""
    min_similarity: float


def find_hypernyms(document_counts: Mapping[Entity, int], encoder: PhraseEncoder) -> dict[str, str]:
    """Map the key of each entity that occurs in one document to the key of its hypernym, if it has one."""
    by_label = defaultdict(list)
    for entity in sorted(document_counts, key=lambda entity: entity.key):
        by_label[entity.label].append(entity)
    candidates: list[_HypernymCandidate] = []
    for label in LINKED_LABELS:
        # An entity in the alias tables is common in general, even if a small graph has it once.
        listed = {entry.entity.key: entry for entry in load_alias_table(label).by_joined_words.values()}
        parents = [
            entity for entity in by_label[label] if document_counts[entity] > 1 or entity.key in listed
        ]
        index = _HypernymIndex(label, parents)
        for child in by_label[label]:
            entry = listed.get(child.key)
            if document_counts[child] <= 1 and not (entry and entry.is_product):
                candidates += index.generate_candidates(child)
    parent_keys = _select_parents(candidates, encoder)
    return {child: root for child in parent_keys if (root := _find_root_hypernym(child, parent_keys))}


def _select_parents(candidates: Sequence[_HypernymCandidate], encoder: PhraseEncoder) -> dict[str, str]:
    names = sorted({name for candidate in candidates for name in (candidate.child.name, candidate.wording)})
    vectors = dict(zip(names, encoder.encode(names), strict=True))
    accepted = [
        (candidate.priority, similarity, candidate.parent.key, candidate.child.key)
        for candidate in candidates
        if (similarity := float(np.dot(vectors[candidate.child.name], vectors[candidate.wording])))
        >= candidate.min_similarity
    ]
    return {child: parent for _, _, parent, child in sorted(accepted)}


def _find_root_hypernym(key: str, parents: Mapping[str, str]) -> str | None:
    """Return the root of the chain from `key`, since queries follow one link. A cycle has none."""
    visited = set()
    while key in parents:
        if key in visited:
            return None
        visited.add(key)
        key = parents[key]
    return key


class _HypernymIndex:
    def __init__(self, label: Label, parents: Sequence[Entity]) -> None:
        self._label = label
        self._by_key = {parent.key: parent for parent in parents}
        self._by_words = {_tokenize_entity_key(parent): parent for parent in parents}
        self._entries: dict[Words, AliasEntry] = {}
        for alias, entry in load_alias_table(label).by_phrase.items():
            words = tuple(alias.split())
            words = words if entry.is_product else singularize_words(words)
            if not entry.is_unambiguous:
                self._by_words.pop(words, None)
            elif entry.entity.key in self._by_key:
                self._by_words[words] = self._by_key[entry.entity.key]
                self._entries[words] = entry
        for word in load_word_list(f"too wide for {label}"):
            self._by_words.pop((word,), None)

    def generate_candidates(self, child: Entity) -> Iterator[_HypernymCandidate]:
        words = _tokenize_entity_key(child)
        if len(words) > _MAX_PHRASE_WORDS or load_word_list("negations").intersection(words):
            return
        head_phrase, rest = _split_head_phrase(words, self._label)
        for word in (*head_phrase, *rest):
            for key, cues in _load_hypernym_rules(self._label).get(word, ()):
                parent = self._by_key.get(key)
                if parent and key != child.key and (not cues or cues.intersection(words)):
                    yield _HypernymCandidate(child, parent, parent.name, _RULE_PRIORITY, _NO_THRESHOLD)
        for subphrase, has_head in _generate_subphrases(head_phrase, rest):
            parent = self._by_words.get(subphrase)
            if not parent or parent.key == child.key:
                continue
            if threshold := self._select_min_similarity(words, head_phrase, subphrase, has_head):
                is_product = subphrase in self._entries and self._entries[subphrase].is_product
                priority = 2 * (len(subphrase) + is_product) + has_head
                yield _HypernymCandidate(child, parent, " ".join(subphrase), priority, threshold)

    def _select_min_similarity(
        self, words: Words, head_phrase: Words, subphrase: Words, has_head: bool
    ) -> float | None:
        """Return the similarity that `subphrase` needs to be the parent, or None if it cannot be."""
        is_suffix = head_phrase[-len(subphrase) :] == subphrase
        if self._label is Label.TITLE:
            if not has_head or load_word_list("other jobs") & set(words).difference(subphrase):
                return None
            return _LOW_THRESHOLD if is_suffix else _MEDIUM_THRESHOLD
        if entry := self._entries.get(subphrase):
            if entry.is_product and is_proper_noun(subphrase[0]):
                return _NO_THRESHOLD
            return (
                _LOW_THRESHOLD if is_suffix or len(subphrase) > 1 or entry.is_product else _MEDIUM_THRESHOLD
            )
        # A fragment that two documents share need not be a skill: "cleared table" is no kind of table.
        is_duty = words[0].endswith(("ed", "ing")) or not load_word_list("empty openers").isdisjoint(words)
        if len(subphrase) == 1:
            return _HIGH_THRESHOLD if has_head and not is_duty else None
        if has_head:
            return _LOW_THRESHOLD if is_suffix and not is_duty else _MEDIUM_THRESHOLD
        # "Rent collection procedures" are rent collection; "motor vehicle inspection" is no motor vehicle.
        has_empty_head = not load_word_list("empty heads").isdisjoint(head_phrase[-1:])
        return _HIGH_THRESHOLD if has_empty_head and head_phrase[:-1] == subphrase else None


def _tokenize_entity_key(entity: Entity) -> Words:
    return singularize_words(to_normalized_words(EntityKey.parse(entity.key).form))


def _split_head_phrase(words: Words, label: Label) -> tuple[Words, Words]:
    """Return the words before the first preposition, with the head noun last, and the words after it."""
    prepositions = load_word_list("prepositions")
    end = next((index for index, word in enumerate(words) if index and word in prepositions), len(words))
    head_phrase, rest = words[:end], words[end + 1 :]
    if label is Label.TITLE:
        return head_phrase, rest
    if head_phrase and (noun := get_activity_noun(head_phrase[0])) and noun != head_phrase[0]:
        return (*head_phrase[1:], noun), rest
    if len(head_phrase) == 1 and words[end : end + 1] == ("of",):
        return (*rest, *head_phrase), ()
    return head_phrase, rest


def _generate_subphrases(head_phrase: Words, rest: Words) -> Iterator[tuple[Words, bool]]:
    """Yield each subsequence that has the head noun, then each n-gram that lacks it, with that flag."""
    for size in range(min(len(head_phrase), 4)):
        for modifiers in combinations(head_phrase[:-1], size):
            yield (*modifiers, head_phrase[-1]), True
    for words in (head_phrase[:-1], rest):
        for start, end in combinations(range(len(words) + 1), 2):
            yield words[start:end], False


@cache
def _load_hypernym_rules(label: Label) -> dict[str, list[tuple[str, frozenset[str]]]]:
    """Map each trigger word to its parent keys, each with context words of which one must occur."""
    rules = defaultdict(list)
    for section, (parent, words, *cues) in read_data_rows("kinds"):
        if section == label:
            for word in words.split():
                rules[word].append((entity_for(label, parent).key, frozenset(" ".join(cues).split())))
    return dict(rules)
