"""The documents that wait to be loaded. Celery's messages carry only their keys."""

import hashlib
import json
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import accumulate, compress
from typing import Any

from talentgraph.errors import TalentGraphError
from talentgraph.queue import intake
from talentgraph.queue.broker import Broker
from talentgraph.records import Document, DocumentKind, OriginalFile

MAX_ATTEMPTS = 3
WORKER_CLIENT_NAME = "talentgraph-worker"

_DOCUMENTS = "talentgraph:documents"  # hash: key -> JSON
_PENDING = "talentgraph:read_at"  # sorted set: keys to load, by `read_at`
_LEASES = "talentgraph:leases"  # sorted set: dispatched keys, by expiry time
_ATTEMPTS = "talentgraph:tries"  # hash: key -> number of attempts
_PARKED = "talentgraph:parked"  # hash: key -> reason

_REJECTED_PREFIX = "refused:"
_EXPIRED_REASON = "Its worker was killed or lost Redis on each of three attempts; check the worker's memory."


class BatchError(TalentGraphError):
    """A document caused its batch to fail."""


@dataclass(frozen=True, slots=True)
class ParkedDocument:
    id: str
    reason: str
    origin: str
    key: str


@dataclass(frozen=True, slots=True)
class QueueStatus:
    waiting: int
    """Documents that are not in the graph yet, including the `running` ones."""
    running: int
    parked: list[ParkedDocument]
    workers: int

    @property
    def failed(self) -> int:
        return len(self.parked)


class DocumentQueue:
    """A document stays here until it is in the graph, and is dispatched whenever it has no lease."""

    def __init__(self, broker: Broker) -> None:
        self.broker = broker

    def add(self, documents: Sequence[Document]) -> list[str | None]:
        """Return, for each document, the reason that it is parked, or `None` if it is now pending."""
        keys = [_hash_document_version(document) for document in documents]
        with self.broker.open_transaction() as (redis, pipeline):
            reasons: list[str | None] = redis.hmget(_PARKED, keys) if keys else []
            for key, document, reason in zip(keys, documents, reasons, strict=True):
                pipeline.hset(_DOCUMENTS, key, json.dumps(asdict(document)))
                if not reason:
                    pipeline.zadd(_PENDING, {key: document.read_at}, gt=True)
        return reasons

    def park_invalid_input(self, id: str, reason: str) -> None:
        """List an invalid input among the parked documents, without its content."""
        with self.broker.open_transaction() as (_, pipeline):
            pipeline.hset(
                _DOCUMENTS, _REJECTED_PREFIX + id, json.dumps(asdict(Document(DocumentKind.CV, id, "")))
            )
            pipeline.hset(_PARKED, _REJECTED_PREFIX + id, reason)

    def lease_batch(self, lease_seconds: float, max_count: int, max_bytes: int) -> list[str]:
        """Lease the oldest keys that have no lease. A key that was attempted before is leased alone."""
        with self.broker.open_transaction() as (redis, pipeline):
            now = _get_server_time(redis)
            redis.zremrangebyscore(_LEASES, "-inf", now)
            leased = set(redis.zrange(_LEASES, 0, -1))
            keys = [key for key in redis.zrange(_PENDING, 0, len(leased) + max_count) if key not in leased]
            attempt_counts = [int(count or 0) for count in keys and redis.hmget(_ATTEMPTS, keys)]
            keys = list(compress(keys, attempt_counts))[:1] or keys[:max_count]
            for key in keys:
                pipeline.hstrlen(_DOCUMENTS, key)
            keys = keys[: 1 + bisect_left(list(accumulate(pipeline.execute())), max_bytes)]
            for key in keys:
                pipeline.zadd(_LEASES, {key: now + lease_seconds}, nx=True)
            return list(compress(keys, pipeline.execute()))

    def renew_leases(self, keys: Collection[str], lease_seconds: float) -> None:
        with self.broker.connect() as redis:
            redis.zadd(_LEASES, dict.fromkeys(keys, _get_server_time(redis) + lease_seconds), xx=True)

    @contextmanager
    def run_attempt(self, keys: Sequence[str]) -> Iterator[list[Document]]:
        """Yield the pending documents among `keys`, and delete them if the block succeeds.

        The attempt is counted first, so that it counts even if it kills the worker. Any exception other
        than `BatchError` is an infrastructure failure, and reverts the count.
        """
        documents, scores = [], {}
        with self.broker.open_transaction() as (_, pipeline):
            pipeline.hmget(_DOCUMENTS, keys).zmscore(_PENDING, keys).hmget(_ATTEMPTS, keys)
            for key, text, read_at, attempt_count in zip(keys, *pipeline.execute(), strict=True):
                if not text:
                    _delete_key(pipeline, key)
                elif read_at is None or int(attempt_count or 0) >= MAX_ATTEMPTS:
                    _mark_document_parked(pipeline, key, _EXPIRED_REASON)
                else:
                    documents.append(replace(_deserialize_document(text), read_at=read_at))
                    scores[key] = read_at
                    pipeline.hincrby(_ATTEMPTS, key)

        def delete_loaded_keys(pipeline: Any) -> None:
            current_scores = dict(zip(keys, pipeline.zmscore(_PENDING, keys), strict=True))
            pipeline.multi()
            for key, score in scores.items():
                if (current_scores[key] or 0) > score:  # It was added again during the attempt.
                    pipeline.zrem(_LEASES, key).hdel(_ATTEMPTS, key)
                else:
                    _delete_key(pipeline, key)

        try:
            yield documents
        except BatchError:
            raise
        except Exception:
            with self.broker.open_transaction() as (_, pipeline):
                for key in scores:
                    pipeline.hincrby(_ATTEMPTS, key, -1)
            raise
        with self.broker.connect() as redis:
            redis.transaction(delete_loaded_keys, _PENDING)

    def fail_attempt(self, keys: Sequence[str], reason: str) -> None:
        """End the leases of `keys`, and park with `reason` those that have had `MAX_ATTEMPTS`."""
        with self.broker.open_transaction() as (redis, pipeline):
            for key, attempt_count in zip(keys, redis.hmget(_ATTEMPTS, keys), strict=True):
                pipeline.zrem(_LEASES, key)
                if int(attempt_count or 0) >= MAX_ATTEMPTS:
                    _mark_document_parked(pipeline, key, reason)

    def requeue(self, key: str) -> bool:
        """Make a parked document pending again. A rejected input has no document, so it is deleted."""
        with self.broker.open_transaction() as (redis, pipeline):
            if key.startswith(_REJECTED_PREFIX) or not (text := redis.hget(_DOCUMENTS, key)):
                _delete_key(pipeline, key)
                return False
            pipeline.hdel(_PARKED, key).hdel(_ATTEMPTS, key)
            pipeline.zadd(_PENDING, {key: _deserialize_document(text).read_at}, gt=True)
        return True

    def find_keys(self, predicate: Callable[[Document], bool]) -> set[str]:
        """Return the keys of the pending and parked documents that satisfy `predicate`."""
        with self.broker.connect() as redis:
            return {
                key for key, text in redis.hscan_iter(_DOCUMENTS) if predicate(_deserialize_document(text))
            }

    def delete(self, keys: Collection[str]) -> None:
        with self.broker.open_transaction() as (_, pipeline):
            # Releases up to 0.2 also listed keys in these four.
            pipeline.delete(
                *(f"talentgraph:{name}" for name in ("waiting", "suspects", "running", "holders"))
            )
            for key in keys:
                _delete_key(pipeline, key)

    def get_status(self) -> QueueStatus:
        # First, so that a message that is moved meanwhile is counted twice rather than not at all.
        message_count = intake.count_messages(self.broker)
        with self.broker.open_transaction() as (redis, pipeline):
            pipeline.hlen(_DOCUMENTS).zcount(_LEASES, _get_server_time(redis), "+inf").hgetall(_PARKED)
            document_count, leased_count, reasons = pipeline.execute()
            texts = redis.hmget(_DOCUMENTS, list(reasons)) if reasons else []
        parked = [
            ParkedDocument(document.id, reason, document.origin, key)
            for (key, reason), text in zip(reasons.items(), texts, strict=True)
            if text and (document := _deserialize_document(text))
        ]
        parked.sort(key=lambda document: document.id)
        waiting_count = message_count + document_count - len(parked)
        return QueueStatus(
            waiting_count, leased_count, parked, self.broker.count_connections_by_name(WORKER_CLIENT_NAME)
        )


def _mark_document_parked(pipeline: Any, key: str, reason: str) -> None:
    pipeline.hsetnx(_PARKED, key, reason).zrem(_PENDING, key).zrem(_LEASES, key)


def _delete_key(pipeline: Any, key: str) -> None:
    pipeline.hdel(_DOCUMENTS, key).hdel(_ATTEMPTS, key).hdel(_PARKED, key)
    pipeline.zrem(_PENDING, key).zrem(_LEASES, key)


def _get_server_time(redis: Any) -> float:
    seconds, microseconds = redis.time()
    return float(seconds + microseconds / 1e6)


def _hash_document_version(document: Document) -> str:
    """Equal for two copies of one version, so that adding it twice queues it once."""
    version = [document.kind, document.id, document.digest, *document.applied_to]
    return hashlib.sha256(json.dumps(version).encode()).hexdigest()[:32]


def _deserialize_document(text: str) -> Document:
    row = json.loads(text)
    tuples = {name: tuple(row.get(name, ())) for name in ("notes", "applied_to")}
    file = OriginalFile(**row["original_file"]) if row.get("original_file") else None
    return Document(**{**row, "kind": DocumentKind(row["kind"]), "original_file": file, **tuples})
