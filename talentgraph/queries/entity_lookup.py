"""Finds stored entities by key, name or alias."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from talentgraph.graph import corrections
from talentgraph.graph.corrections import CorrectionAction
from talentgraph.graph.store import Store, load_query
from talentgraph.nlp.grouping import list_candidate_keys
from talentgraph.text.normalization import fold_for_search


class StoredEntity(NamedTuple):
    key: str
    name: str
    base_name: str | None


class EntityFinder:
    """Reads the entity corrections once, for any number of lookups."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._corrections = corrections.find_applicable_corrections(store.read, ())

    def find_by_name(self, wording: str) -> list[StoredEntity]:
        """Return the entities of any label that `wording` names: an exact key first, then by degree."""
        name_pattern = re.escape(" ".join(fold_for_search(wording).split()))
        keys = self.find_corrected_keys(list_candidate_keys(wording), f"^{name_pattern}$")
        rows = self._store.read(load_query("find_entities_by_key", __package__), wording=wording, keys=keys)
        return [StoredEntity(**row) for row in rows]

    def find_corrected_keys(self, keys: Sequence[str], name_pattern: str) -> list[str]:
        """Return `keys`, the keys of entities renamed to match `name_pattern`, and their merge targets."""
        corrected_keys = list(keys)
        for correction in self._corrections:
            is_renamed = correction.action in (CorrectionAction.RENAME, CorrectionAction.SPLIT) and re.search(
                name_pattern, fold_for_search(correction.name or ""), re.IGNORECASE
            )
            if is_renamed or (
                correction.action is CorrectionAction.MERGE and correction.entity in corrected_keys
            ):
                corrected_keys.append(correction.target or correction.entity or "")
        return corrected_keys


def find_entities_by_name(store: Store, wording: str) -> list[StoredEntity]:
    return EntityFinder(store).find_by_name(wording)
