"""Backup and restore, with their checks of the target file and of free disk space."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from talentgraph.api.context import AppContext
from talentgraph.api.erasure import rebuild_store_if_due
from talentgraph.errors import InputError
from talentgraph.graph.backup import file_format
from talentgraph.graph.backup.file_format import BackupSummary
from talentgraph.graph.local import disk
from talentgraph.pipeline import backup
from talentgraph.pipeline.migrations.runner import migrate_graph

STORE_BYTES_PER_BACKUP_BYTE = 3
"""The benchmark's ratio of 2.3, rounded up."""


@dataclass(frozen=True, slots=True)
class RestoreResult:
    made: str
    nodes: int
    edges: int
    left_out: int
    """People in the backup who have been forgotten in this graph since."""


def write_backup(context: AppContext, path: Path) -> BackupSummary:
    if path.exists() and not (path.is_file() and (file_format.is_backup(path) or not path.stat().st_size)):
        raise InputError(
            "backup_target_exists", "{path} exists and is not a backup; choose another name.", path=path
        )

    def require_free_space() -> None:
        # A backup on another disk must stay possible when the store's disk is full.
        server = context.local_server
        if context.is_local and path.parent.stat().st_dev == server.directory.stat().st_dev:
            server.require_free_space(operation="a backup on this disk")

    return backup.create_backup(context.store, path, context.progress, require_free_space)


def restore_graph(
    context: AppContext, path: Path, replace: bool | Callable[[BackupSummary], bool]
) -> RestoreResult:
    index = backup.index_backup(path)
    summary = index.summary
    # The shared connection refuses a graph whose restore was interrupted.
    with closing(context.connect(migrate_graph)) as store:
        if backup.has_replaceable_data(store) and not (replace(summary) if callable(replace) else replace):
            raise InputError("restore_not_confirmed", "The graph holds data, so nothing was restored.")
        if context.is_local:
            required_bytes = disk.estimate_peak_disk_usage(STORE_BYTES_PER_BACKUP_BYTE * path.stat().st_size)
            context.local_server.require_free_space(required_bytes, "this restore")
        erased_count = backup.restore_backup(store, path, index, context.progress)
    if erased_count:
        rebuild_store_if_due(context)
    return RestoreResult(summary.made, summary.nodes, summary.edges, erased_count)
