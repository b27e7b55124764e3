"""Reads and writes the KIND_OF and RELATED_TO links between entities."""

from collections.abc import Collection
from typing import NamedTuple

from more_itertools import chunked

from talentgraph.graph.store import Store, load_query
from talentgraph.records import Entity

_BATCH_SIZE = 20_000


class EntityLink(NamedTuple):
    type: str
    source: str
    target: str
    similarity: float | None = None


def read_document_frequencies(store: Store) -> dict[Entity, int]:
    """Return the number of documents of each entity. Re-posted ads are not counted."""
    repost_counts = {row["key"]: row["reposts"] for row in store.read(load_query("links/count_reposts"))}
    query, frequencies, key = load_query("links/read_document_frequencies"), {}, ""
    while page := store.read(query, after=key, limit=_BATCH_SIZE)[0]["entities"]:
        for key, name, document_count in page:
            frequencies[Entity(key, name)] = document_count - repost_counts.get(key, 0)
    return frequencies


def replace_links(store: Store, links: Collection[EntityLink]) -> int:
    """Write the difference between the stored links and `links`, and return its size.

    Batches bound the memory and let documents be written meanwhile. The next run completes a failed one.
    """
    stored_links = {EntityLink(**row) for row in store.stream(load_query("links/read_links"))}
    changes = {
        "links/remove_links": stored_links.difference(links),
        "links/add_links": set(links) - stored_links,
    }
    for query_name, changed_links in changes.items():
        for batch in chunked(sorted(changed_links, key=lambda link: link[:3]), _BATCH_SIZE):
            store.write_under_lock(load_query(query_name), links=[link._asdict() for link in batch])
    return sum(map(len, changes.values()))
