"""Creates and names the `Entity` nodes of documents."""

from collections.abc import Iterable

from more_itertools import map_reduce

from talentgraph.graph.schema import ENTITY_LABELS
from talentgraph.graph.store import Row, Transaction, load_query
from talentgraph.records import Entity
from talentgraph.text.normalization import fold_for_search


def merge_entities(tx: Transaction, entities: Iterable[Entity]) -> dict[str, str]:
    """Create the `entities` that the graph lacks, and return the element id of each key.

    Of the names that a key is given, the shortest and then the alphabetically first is kept, in any arrival
    order, unless a user has renamed it. Under the write lock, a read and a `CREATE` are safe, and several
    times as fast as `MERGE`.
    """
    preferred: dict[str, Entity] = {}
    for entity in entities:
        known = preferred.setdefault(entity.key, entity)
        if _is_preferred_name(entity.name, known.name):
            preferred[entity.key] = entity
    [found] = tx.run(load_query("find_entities", __package__), keys=sorted(preferred))
    element_ids, renamed = {}, []
    for key, element_id, name in found["entities"]:
        element_ids[key], entity = element_id, preferred.pop(key)
        if name and _is_preferred_name(entity.name, name):
            renamed.append(_build_entity_row(entity))
    if renamed:
        tx.run(load_query("set_entity_names", __package__), rows=renamed)
    if preferred:
        rows_by_label = map_reduce(preferred.values(), lambda entity: entity.label, _build_entity_row)
        types = [
            {"name": label, "label": ENTITY_LABELS[label], "entities": rows}
            for label, rows in rows_by_label.items()
        ]
        [created] = tx.run(load_query("create_entities", __package__), types=types)
        element_ids.update(created["element_ids"])
    return element_ids


def _is_preferred_name(name: str, other: str) -> bool:
    return name != other and (len(name), name) < (len(other), other)


def _build_entity_row(entity: Entity) -> Row:
    search_name = fold_for_search(entity.name).lower()
    return {"key": entity.key, "name": entity.name, "search_name": search_name, "level": entity.level}
