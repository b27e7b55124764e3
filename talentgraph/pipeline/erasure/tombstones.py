"""The tombstones that block the CVs of erased people.

A tombstone is a one-way hash of something that identifies a CV. The graph stores it encrypted, as the `mark`
of an `Erasure` node, so that a query cannot confirm a guess.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from more_itertools import flatten

from talentgraph.graph.security.encryption import Cipher, find_cipher, read_private_nodes
from talentgraph.graph.security.secret_key import SecretKey
from talentgraph.graph.store import QueryRunner, Store, Transaction, load_query
from talentgraph.pipeline.deduplication.match_keys import hash_values
from talentgraph.pipeline.submissions.repository import Submission


@dataclass(frozen=True, slots=True)
class ErasureRecord:
    receipt: str
    date: str


def compute_tombstones(submission: Submission) -> list[str]:
    """Return the tombstones that block `submission`, if an erasure saved any of them."""
    person, key = submission.person, submission.loaded_key
    tombstones = [compute_content_tombstone(submission)]
    tombstones += [hash_values(person, contact) for contact in submission.contacts if person]
    # A path or a row number can pass to another person, so it counts only together with an identifier.
    if not _has_unique_id(submission):
        return [*tombstones, hash_values(key, person or submission.content)]
    return [*tombstones, *(hash_values(key, value) for value in (None, person or "", *submission.contacts))]


def compute_saved_tombstones(submission: Submission) -> list[str]:
    """Return the tombstones that the erasure of `submission` saves.

    The id of a named record blocks that name and nameless records. That of a nameless record blocks all.
    """
    tombstones, key = compute_tombstones(submission), submission.loaded_key
    if _has_unique_id(submission) and submission.person:
        tombstones[tombstones.index(hash_values(key, None))] = hash_values(key, "")
    return tombstones


def _has_unique_id(submission: Submission) -> bool:
    return submission.has_own_id and not submission.source_key


def compute_content_tombstone(submission: Submission) -> str:
    return hash_values(submission.content)


def compute_id_tombstone(key: str) -> str:
    """Return a tombstone that blocks no CV, and only records that an erasure covered `key`."""
    return hash_values("id", key)


def list_erasure_records(store: Store) -> dict[str, ErasureRecord]:
    """Return the record of every tombstone."""
    nodes = read_private_nodes(store, "Erasure")
    return {node["mark"]: ErasureRecord(node["receipt"], node["date"]) for node in nodes}


def find_erasure_records(
    run: QueryRunner, secret_key: SecretKey | None, tombstones: Iterable[str]
) -> dict[str, ErasureRecord]:
    """Return the record of each of `tombstones` that is stored."""
    if not (cipher := find_cipher(run, secret_key)):
        return {}
    tombstones_by_mark = {cipher.hash_value(tombstone): tombstone for tombstone in tombstones}
    rows = run(load_query("find_tombstones", __package__), marks=list(tombstones_by_mark))
    return {tombstones_by_mark[row["mark"]]: ErasureRecord(row["receipt"], row["date"]) for row in rows}


def find_blocking_erasures(
    run: QueryRunner,
    secret_key: SecretKey | None,
    submissions: Sequence[Submission],
    stored_keys: Collection[str],
) -> list[ErasureRecord | None]:
    """Return, for each of `submissions`, the erasure that blocks it, if any."""
    # A record that the user kept, while erasing its lookalike, may still be updated.
    tombstone_lists = [
        [] if submission.has_own_id and submission.key in stored_keys else compute_tombstones(submission)
        for submission in submissions
    ]
    records = find_erasure_records(run, secret_key, flatten(tombstone_lists))
    return [next(filter(None, map(records.get, tombstones)), None) for tombstones in tombstone_lists]


def save_tombstones(tx: Transaction, cipher: Cipher, receipt: str, tombstones: Iterable[str]) -> None:
    record = {"receipt": receipt, "date": date.today().isoformat()}
    nodes = [cipher.encrypt_node(["Erasure"], {"mark": tombstone, **record}) for tombstone in tombstones]
    tx.run(load_query("save_tombstones", __package__), nodes=nodes)


def delete_tombstones(store: Store, receipt: str) -> bool:
    """Delete the tombstones of `receipt`, and return whether there were any."""
    [row] = store.write_under_lock(load_query("delete_tombstones", __package__), receipt=receipt)
    return bool(row["marks"])


def is_rebuild_due(store: Store) -> bool:
    """Return whether someone was erased since the store's files were created."""
    return bool(store.read(load_query("is_rebuild_due", __package__))[0]["due"])
