"""Checks of Neo4j and Redis, and of the data that they hold."""

import time
from contextlib import closing, suppress

from talentgraph.api.context import AppContext
from talentgraph.api.doctor.findings import CheckResults, Severity
from talentgraph.api.doctor.installation import load_cached_extractor
from talentgraph.errors import InputError, TalentGraphError
from talentgraph.graph import sources
from talentgraph.graph.embeddings import storage
from talentgraph.graph.security.encryption import find_cipher
from talentgraph.graph.store import Store, load_query
from talentgraph.pipeline.erasure import tombstones
from talentgraph.pipeline.migrations.runner import FORMAT_VERSION
from talentgraph.queue.broker import Broker
from talentgraph.queue.document_queue import DocumentQueue
from talentgraph.queue.local_redis import LocalRedis, find_redis_executable
from talentgraph.settings import Settings

OVERDUE_SECONDS = 3600


def check_graph(settings: Settings) -> CheckResults:
    context = AppContext(settings)
    if not (settings.neo4j_uri or context.local_server.find_address()):
        yield Severity.NOTE, "Not checked, as the local Neo4j is stopped.", "neo4j_stopped"
        return
    with closing(context.connect()) as store:
        yield Severity.OK, f"Neo4j {store.server_version} answers at {store.address}."
        version = store.read(load_query("read_format_version"))[0]["version"]
        if version > FORMAT_VERSION:
            yield Severity.FAULT, f"The graph has format {version}, of a later release; upgrade talentgraph."
        elif store.read(load_query("transfer/read_restore_state"))[0]["restoring"]:
            yield Severity.FAULT, "A restore is unfinished.", "restore_unfinished"
        elif 0 < version < FORMAT_VERSION:
            yield Severity.NOTE, f"The graph has format {version}; its next use upgrades it, so back it up."
        else:
            yield from _check_graph_contents(store, settings)
            find_cipher(store.read, store.secret_key)  # Raises if this machine lacks the graph's key.


def _check_graph_contents(store: Store, settings: Settings) -> CheckResults:
    [counts] = store.read(load_query("count_documents"))
    summary = f"It holds {counts['ads']:,} ads and {counts['candidates']:,} candidates"
    if not any(counts.values()):
        yield Severity.NOTE, "It is empty.", "graph_empty"
    elif not storage.is_embedded(store):
        yield Severity.WARNING, f"{summary}, with no embeddings.", "embeddings_outdated"
    elif share := storage.compute_stale_share(store, settings.embed_after_share):
        yield Severity.WARNING, f"{summary}; embeddings are stale by {share:.0%}.", "embeddings_outdated"
    else:
        yield Severity.OK, f"{summary}, and its embeddings are fresh."
    with suppress(TalentGraphError):  # The model has a check of its own.
        extractor = load_cached_extractor(settings.model)
        if extractor and (
            stale_count := len(store.read(load_query("list_stale_submissions"), tagger=extractor.id))
        ):
            yield (
                Severity.WARNING,
                f"Documents of an older model or rules: {stale_count:,}.",
                "extractions_stale",
            )
    if not settings.neo4j_uri and tombstones.is_rebuild_due(store):
        yield Severity.WARNING, "The store's files still hold forgotten people.", "rebuild_due"
    for source in sources.list_sources(store):
        # The error itself can name a file, and so a person.
        if source.error:
            yield Severity.WARNING, f"{source.name} failed to sync.", "sync_failed"
        elif not source.synced_at:
            yield Severity.NOTE, f"{source.name} awaits its first sync.", "sync_due"
        elif source.due_at < time.time() - OVERDUE_SECONDS:
            yield Severity.WARNING, f"{source.name} is due for a sync.", "sync_due"


def check_queue(settings: Settings) -> CheckResults:
    local_redis = LocalRedis(settings.home)
    if settings.broker_url:
        yield from _check_broker(settings.broker_url.get_secret_value())
    elif local_redis.find_pids():
        yield from _check_broker(local_redis.get_url())
    elif local_redis.exists():
        find_redis_executable()
        yield Severity.NOTE, "Not checked, as the private Redis is stopped.", "redis_stopped"
    else:
        try:
            find_redis_executable()
            yield Severity.OK, "None is in use; Redis is installed, so a private one can start."
        except InputError as error:
            yield Severity.NOTE, f"Only queued imports and their workers use it. {error}"


def _check_broker(url: str) -> CheckResults:
    with closing(Broker(url)) as broker:
        broker.require_supported_server()
        risks, status = broker.list_data_loss_risks(), DocumentQueue(broker).get_status()
    counts = f"waiting: {status.waiting:,}, workers: {status.workers}"
    yield Severity.OK, f"Redis answers at {broker.address}; {counts}."
    for risk in risks:
        yield Severity.FAULT, risk
    if not status.workers:
        severity = Severity.FAULT if status.waiting else Severity.WARNING
        yield severity, "No worker reads this queue.", "no_worker"
    if status.failed:
        yield Severity.WARNING, f"Parked documents: {status.failed:,}.", "documents_parked"
