"""`TalentGraph`: the one object that the CLI, the web server, the workers and other programs call.

Each method imports its feature, so that a short command loads only what it uses.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from talentgraph.api.context import AppContext
from talentgraph.api.database import LocalDatabase
from talentgraph.api.matching import DocumentReference, Matcher, Pasted, ResolvedDocument, Stored
from talentgraph.api.preferences import resolve_preferences
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.lookup import resolve_document_id, resolve_document_key
from talentgraph.graph.store import Row
from talentgraph.pipeline.decisions import (
    Decision,
    DecisionAction,
    DecisionEvent,
    Verdict,
    compute_current_decisions,
    list_decision_events,
)
from talentgraph.progress import Progress, ignore_progress
from talentgraph.queries import limits
from talentgraph.queries.eligibility import find_eligible_ids
from talentgraph.queries.matching.results import Match, Preferences, Requirement
from talentgraph.queries.matching.unscorable import UnscoredCandidate, list_unscored_candidates
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind, Extraction, IngestResult
from talentgraph.settings import Settings
from talentgraph.system.atomic_write import write_with_overwrite_guard

if TYPE_CHECKING:
    import networkx

    from talentgraph.api import erasure, shortlists
    from talentgraph.api.access import AccessControl
    from talentgraph.api.ads import AdManager
    from talentgraph.api.alerts import AlertManager
    from talentgraph.api.anonymization import Anonymizer
    from talentgraph.api.applications import ApplicationManager
    from talentgraph.api.backup import RestoreResult
    from talentgraph.api.bias import BiasAudit
    from talentgraph.api.browsing import DocumentListing, GraphBrowser
    from talentgraph.api.corrections import CorrectionManager
    from talentgraph.api.documents import DocumentInputs
    from talentgraph.api.originals import OriginalManager
    from talentgraph.api.queue import QueueManager
    from talentgraph.api.sources import SourceManager
    from talentgraph.api.taxonomy import TaxonomyManager
    from talentgraph.api.uploads import UploadManager
    from talentgraph.graph.backup.file_format import BackupSummary
    from talentgraph.graph.embeddings.node2vec.options import Node2VecOptions
    from talentgraph.graph.embeddings.storage import EmbeddingReport
    from talentgraph.pipeline.erasure.workflow import ErasureSubject
    from talentgraph.queries.catalogue import CatalogueQuery
    from talentgraph.queries.search import SearchResults


class TalentGraph:
    """A talent graph. Nothing is started, connected or loaded until a method needs it.

    `preferences` are the fields of `Preferences`, such as must, place and applicants. They complete
    those saved with the ad, unless they include `saved=False`.
    """

    def __init__(self, context: AppContext) -> None:
        self.context = context
        self.db = LocalDatabase(context)
        self._matcher = Matcher(context)

    @classmethod
    def open(
        cls,
        uri: str | None = None,
        *,
        progress: Progress = ignore_progress,
        device: str = "cpu",
        threads: int | None = None,
        processes: int | None = 1,
        **settings: Any,
    ) -> Self:
        """Open the local graph, or the Neo4j at `uri`. Other keywords override `TALENTGRAPH_*` settings."""
        return cls(
            AppContext(
                Settings.from_environment(neo4j_uri=uri, **settings), progress, device, threads, processes
            )
        )

    def close(self) -> None:
        """Close the connection. The local server keeps running for the next command."""
        self.context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Namespaces

    @cached_property
    def queue(self) -> QueueManager:
        from talentgraph.api.queue import QueueManager

        return QueueManager(self.context)

    @cached_property
    def sources(self) -> SourceManager:
        from talentgraph.api.sources import SourceManager

        return SourceManager(self.context, self.queue)

    @cached_property
    def uploads(self) -> UploadManager:
        from talentgraph.api.uploads import UploadManager

        return UploadManager(self.context, self.queue)

    @cached_property
    def corrections(self) -> CorrectionManager:
        from talentgraph.api.corrections import CorrectionManager

        return CorrectionManager(self.context)

    @cached_property
    def taxonomy(self) -> TaxonomyManager:
        from talentgraph.api.taxonomy import TaxonomyManager

        return TaxonomyManager(self.context)

    @cached_property
    def access(self) -> AccessControl:
        from talentgraph.api.access import AccessControl

        return AccessControl(self.context)

    @cached_property
    def browsing(self) -> GraphBrowser:
        from talentgraph.api.browsing import GraphBrowser

        return GraphBrowser(self.context)

    @cached_property
    def originals(self) -> OriginalManager:
        from talentgraph.api.originals import OriginalManager

        return OriginalManager(self.context)

    @cached_property
    def anonymizer(self) -> Anonymizer:
        from talentgraph.api.anonymization import Anonymizer

        return Anonymizer(self.context)

    @cached_property
    def ads(self) -> AdManager:
        from talentgraph.api.ads import AdManager

        return AdManager(self._matcher)

    @cached_property
    def alerts(self) -> AlertManager:
        from talentgraph.api.alerts import AlertManager

        return AlertManager(self._matcher)

    @cached_property
    def bias(self) -> BiasAudit:
        from talentgraph.api.bias import BiasAudit

        return BiasAudit(self._matcher)

    @cached_property
    def applications(self) -> ApplicationManager:
        from talentgraph.api.applications import ApplicationManager

        return ApplicationManager(self._matcher)

    # Loading

    def extract(
        self,
        inputs: DocumentInputs,
        kind: DocumentKind | str,
        *,
        source: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> Iterator[Extraction | IngestResult]:
        """Tag `inputs` without a database. An unreadable input yields an `IngestResult` instead."""
        from talentgraph.api import documents

        items = documents.read_inputs(self.context, inputs, kind, source, columns, encoding)
        with self.context.progress("Tagging") as advance:
            for result in documents.extract_items(self.context, items):
                yield result
                advance(1)

    def parse(
        self,
        inputs: DocumentInputs,
        *,
        source: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
    ) -> Iterator[dict[str, Any] | IngestResult]:
        """Yield each CV as JSON Resume, without a database. An unreadable input yields an `IngestResult`."""
        from talentgraph.api.documents import convert_to_json_resume

        cvs = self.extract(inputs, DocumentKind.CV, source=source, columns=columns, encoding=encoding)
        yield from map(convert_to_json_resume, cvs)

    def ingest(self, inputs: DocumentInputs, kind: DocumentKind | str, **options: Any) -> list[IngestResult]:
        """Run `stream_ingest` to its end, and return the results."""
        return list(self.stream_ingest(inputs, kind, **options))

    def stream_ingest(
        self,
        inputs: DocumentInputs,
        kind: DocumentKind | str,
        *,
        source: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        queue: bool = False,
        applied_to: DocumentReference | None = None,
    ) -> Iterator[IngestResult]:
        """Load files, directories, board URLs or `Document`s, and yield the result of each.

        `kind` is "ad" or "cv". `source` is the prefix of their ids. `columns` maps field names to an
        export's columns. `encoding` is that of any text file that is not Unicode.
        With `queue`, workers load the documents. `applied_to` is the CVs' ad.
        """
        from talentgraph.api import documents
        from talentgraph.api.applications import resolve_applied_to_ad_id
        from talentgraph.pipeline.loading import mark_as_applications

        ad_id = resolve_applied_to_ad_id(self.context, kind, applied_to)
        items = mark_as_applications(
            documents.read_inputs(
                self.context, inputs, kind, source, columns, encoding, self.context.settings.keep_originals
            ),
            ad_id,
        )
        return documents.load_or_enqueue_items(self.context, items, self.queue if queue else None)

    def embed(
        self,
        options: Node2VecOptions | None = None,
        *,
        retrain: bool = False,
        progress: Progress | None = None,
    ) -> EmbeddingReport:
        """Give every ad, candidate and entity an `embedding`, by Node2Vec.

        After a small change, the last training is extended to it, unless `retrain`.
        """
        from talentgraph.pipeline.embedding import embed_graph

        context = self.context
        return embed_graph(context.store, context.encoder, options, retrain, progress or context.progress)

    def embed_if_stale(self, progress: Progress | None = None) -> EmbeddingReport | None:
        """Embed if the share of changed documents has reached its setting, unless another process does."""
        from talentgraph.graph.embeddings.storage import compute_stale_share
        from talentgraph.graph.leases import hold_lease

        context = self.context
        with hold_lease(context.store, "upkeep") as is_acquired:
            is_stale = is_acquired and compute_stale_share(context.store, context.settings.embed_after_share)
            return self.embed(progress=progress) if is_stale else None

    # Matching

    def match(self, ad: DocumentReference, limit: int = 10, **preferences: Any) -> list[Match]:
        """Return the best candidates for `ad`, except those dismissed for it. `ad` is not stored."""
        resolved, request = self._resolve_request(ad, preferences)
        return self._matcher.rank_candidates(resolved, limit, request)

    def jobs(
        self, candidate: DocumentReference, limit: int = 10, *, place: Sequence[str] = ()
    ) -> list[Match]:
        """Return the open ads that `candidate` fits best, with the scores that `match` gives."""
        return self._matcher.rank_ads(self._matcher.resolve_cv(candidate), limit, Preferences(place=place))

    def why(self, ad: DocumentReference, candidate: DocumentReference, **preferences: Any) -> Match:
        """Explain the score of any `candidate` for `ad`, and what excludes them from its shortlist."""
        from talentgraph.api import shortlists

        return shortlists.explain_match(self._matcher, *self._resolve_request(ad, preferences), candidate)

    def requirements(self, ad: DocumentReference, **preferences: Any) -> list[Requirement]:
        """Return the requirements of `ad`, by descending weight."""
        return self._matcher.build_query(*self._resolve_request(ad, preferences)).requirements

    def list_unscored(
        self, ad: DocumentReference | None = None, *, offset: int = 0, limit: int = 20, **preferences: Any
    ) -> ResultPage[UnscoredCandidate]:
        """Return the candidates whose CVs the tagger cannot read: all, or those eligible for `ad`."""
        resolved, request = self._resolve_request(ad, preferences) if ad else (None, Preferences())
        eligible_ids = find_eligible_ids(
            self.context.store, resolved if isinstance(resolved, str) else None, request
        )
        return list_unscored_candidates(self.context.store, offset, limit, eligible_ids)

    def _resolve_request(
        self, ad: DocumentReference, preferences: Mapping[str, Any]
    ) -> tuple[ResolvedDocument, Preferences]:
        resolved = self._matcher.resolve_ad(ad)
        return resolved, resolve_preferences(self._matcher, resolved, **preferences)

    # Decisions

    def shortlist(
        self, ad: Stored | Pasted, limit: int = 10, *, shown_to: str | None = None, **preferences: Any
    ) -> shortlists.Shortlist:
        """Return the result of `match` with the ad's decisions and notes. `shown_to` records the ranking."""
        from talentgraph.api import bias, shortlists

        resolved, request = self._resolve_request(ad, preferences)
        shortlist = shortlists.build_shortlist(self._matcher, resolved, request, limit)
        if shown_to is not None:
            bias.record_shown_ranking(self.context.store, resolved, shortlist.matches, request, shown_to)
        return shortlist

    def export_shortlist(
        self,
        ad: DocumentReference,
        format: str,
        limit: int = 10,
        *,
        client: bool = False,
        anonymous: bool = False,
        selected: bool = False,
        by: str = "",
        **preferences: Any,
    ) -> tuple[bytes, list[str]]:
        """Return the shortlist as "xlsx", "csv" or "html", and the ids in it. See `ExportOptions`."""
        from talentgraph.api import shortlist_export
        from talentgraph.api.shortlist_export import ExportOptions, ShortlistFormat

        options = ExportOptions(ShortlistFormat(format), client, anonymous, selected)
        resolved, request = self._resolve_request(ad, preferences)
        return shortlist_export.export_shortlist(self._matcher, resolved, request, limit, options, by)

    def name_shortlist_file(self, ad: DocumentReference, format: str) -> str:
        """Return a file name for `export_shortlist`, such as "data-engineer-shortlist.xlsx"."""
        from talentgraph.api import shortlist_export
        from talentgraph.api.shortlist_export import ShortlistFormat

        title = shortlist_export.read_ad_title(self._matcher, self._matcher.resolve_ad(ad))
        return shortlist_export.format_shortlist_file_name(title, ShortlistFormat(format))

    def decide(
        self, ad: Stored | Pasted, candidate: str, verdict: Verdict | None, note: str = "", *, by: str = ""
    ) -> str:
        """Save or dismiss `candidate`, or withdraw that with `None`. Store `ad`, and return its id."""
        action = DecisionAction(Verdict(verdict)) if verdict else DecisionAction.WITHDRAWN
        return self.applications.record_event(ad, candidate, action, note, by)

    def add_note(self, ad: Stored | Pasted, candidate: str, note: str, *, by: str = "") -> str:
        """Add `note` to the history without changing the verdict. Store `ad`, and return its id."""
        if not note.strip():
            raise InputError("empty_note", "The note is empty.")
        return self.applications.record_event(ad, candidate, DecisionAction.NOTED, note, by)

    def list_decisions(self, kind: DocumentKind, id: str) -> list[Decision]:
        """Return the verdicts in force for one ad or one candidate, the latest first."""
        return compute_current_decisions(self.list_history(kind, id))

    def list_history(self, kind: DocumentKind | None, id: str) -> list[DecisionEvent]:
        """Return every application, move, decision and note for one ad or one candidate, oldest first."""
        return list_decision_events(
            self.context.store.read, resolve_document_key(self.context.store, id, kind)
        )

    # Queries

    def search(self, text: str, limit: int | None = limits.DEFAULT_SEARCH_LIMIT) -> SearchResults:
        """Find candidates by a boolean search, such as `python AND NOT java`. A `limit` of `None` is none."""
        from talentgraph.queries.search import search_candidates
        from talentgraph.queries.search.syntax import parse_search_query

        expression = parse_search_query(text)
        return search_candidates(self.browsing.get_table(DocumentKind.CV), expression, limit)

    def browse(
        self,
        kind: DocumentKind,
        search: str = "",
        facets: Sequence[str] = (),
        *,
        offset: int = 0,
        limit: int = 20,
    ) -> DocumentListing:
        """List the ads or candidates that match `search` and have all `facets`, such as `status:open`."""
        return self.browsing.list_documents(kind, search, facets, offset, limit)

    def list_queries(self) -> list[CatalogueQuery]:
        from talentgraph.queries.catalogue import load_catalogue

        return list(load_catalogue().values())

    def query(self, name: str, /, **parameters: object) -> list[Row]:
        """Run a catalogue query: `graph.query("entities_like", entity="ms word")`."""
        from talentgraph.api.catalogue import run_named_query
        from talentgraph.queries.catalogue import get_catalogue_query

        query = get_catalogue_query(name)
        arguments = query.parse_arguments(parameters)
        return run_named_query(self.context, query, arguments)

    def cypher(
        self,
        text: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        max_rows: int = limits.MAX_ROWS,
        max_mb: float = limits.MAX_RESULT_MB,
        timeout: float = limits.MAX_QUERY_SECONDS,
    ) -> list[Row]:
        """Run read-only Cypher. Exceeding a limit is an error, so a result is never truncated."""
        from talentgraph.graph.readonly.execution import QueryLimits, run_read_only_query

        context, query_limits = self.context, QueryLimits(max_rows, max_mb, timeout)
        server = context.local_server if context.is_local else None
        return run_read_only_query(context.store, text, parameters or {}, query_limits, server)

    # Personal data

    def export(self, candidate: str) -> Row:
        """Return all data on `candidate`: the node, its entities, every CV, corrections and notes."""
        from talentgraph.pipeline.erasure.workflow import export_personal_data

        store = self.context.store
        return export_personal_data(store, resolve_document_id(store, DocumentKind.CV, candidate))

    def export_page(self, candidate: str) -> str:
        """Return `export` as a self-contained HTML page that the person can read."""
        from talentgraph.queries.exports.pages import render_standalone_page

        return render_standalone_page("personal_data", data=self.export(candidate))

    def find_erasure_subject(self, candidate: str) -> ErasureSubject:
        """Return the person that `forget` would erase, without changing anything."""
        from talentgraph.api import erasure

        return erasure.find_erasure_subject(self.context, self.queue, candidate)

    def forget(self, *candidates: str | ErasureSubject, rebuild: bool = True) -> list[erasure.ErasureReceipt]:
        """Erase `candidates` permanently and refuse their CVs from now on. They share one store rebuild."""
        from talentgraph.api import erasure

        subjects = [self.find_erasure_subject(c) if isinstance(c, str) else c for c in candidates]
        return erasure.erase_subjects(self.context, self.queue, subjects, rebuild)

    def expire(self) -> list[str]:
        """Erase the candidates that are past the retention period, if one is set, and return their ids."""
        from talentgraph.api import erasure

        return erasure.apply_retention(self.context, self.queue)

    def readmit(self, receipt: str) -> None:
        """Accept a forgotten person's CVs again. No erased data is restored."""
        from talentgraph.pipeline.erasure.tombstones import delete_tombstones

        if not delete_tombstones(self.context.store, receipt):
            raise NotFoundError(
                "receipt_not_found",
                "No erasure has the receipt {receipt}; the report of a skipped CV names it.",
                receipt=receipt,
            )

    def rebuild_store(self) -> bool:
        """Remove erased people from the local store's files, and return whether there were any."""
        from talentgraph.api import erasure

        return erasure.rebuild_store_if_due(self.context)

    def backup(self, file: str | PathLike[str]) -> BackupSummary:
        """Write the whole graph to `file`, which may replace only an earlier backup."""
        from talentgraph.api.backup import write_backup

        return write_backup(self.context, Path(file))

    def restore(
        self, file: str | PathLike[str], *, replace: bool | Callable[[BackupSummary], bool] = False
    ) -> RestoreResult:
        """Replace the graph with a backup. If the graph holds data, `replace` must be or return true."""
        from talentgraph.api.backup import restore_graph

        return restore_graph(self.context, Path(file), replace)

    # Exports

    def to_networkx(self, *, identify: bool = True, vectors: bool = False) -> networkx.DiGraph[str]:
        """Return ads, candidates and entities, without texts or contact details.

        Without `identify`, candidates are only numbered. `vectors` adds each node's `embedding`.
        """
        from talentgraph.queries.exports.networkx_graph import read_networkx_graph

        return read_networkx_graph(self.context.store, self.context.progress, identify, vectors)

    def export_graphml(
        self, file: str | PathLike[str], *, identify: bool = False, replace: bool = False
    ) -> tuple[int, int]:
        """Write `to_networkx`, anonymous by default, and return its node count and edge count."""
        from talentgraph.queries.exports.networkx_graph import write_graphml

        with write_with_overwrite_guard(Path(file), replace) as path:
            if not (network := self.to_networkx(identify=identify)):
                raise InputError("graph_empty", "The graph is empty.")
            with self.context.progress("Writing GraphML", None):
                write_graphml(network, path)
        return network.number_of_nodes(), network.number_of_edges()

    def export_bloom(self, file: str | PathLike[str], *, replace: bool = False) -> None:
        """Write a Bloom perspective. It holds no data, and needs no database."""
        from talentgraph.queries.exports import bloom

        with write_with_overwrite_guard(Path(file), replace) as path:
            path.write_text(json.dumps(bloom.build_perspective(), indent=2), encoding="utf-8")

    def export_browser(self, folder: str | PathLike[str], *, replace: bool = False) -> tuple[Path, Path]:
        """Write Neo4j Browser's favourites and style, and return their paths. They hold no data."""
        from talentgraph.queries.exports import neo4j_browser

        favourites, style = Path(folder, "favourites.zip"), Path(folder, "style.grass")
        if Path(folder).is_file():
            raise InputError("directory_expected", "{path} is a file; name a directory.", path=Path(folder))
        Path(folder).mkdir(parents=True, exist_ok=True)
        with (
            write_with_overwrite_guard(favourites, replace) as archive,
            write_with_overwrite_guard(style, replace) as stylesheet,
        ):
            neo4j_browser.write_favourites(archive)
            stylesheet.write_text(neo4j_browser.render_stylesheet(), encoding="utf-8")
        return favourites, style

    def export_corrections(self, file: str | PathLike[str], *, replace: bool = False) -> int:
        """Write the corrected documents as training data for the tagger, and return their count."""
        with write_with_overwrite_guard(Path(file), replace) as path:
            lines = [f"{json.dumps(row)}\n" for row in self.corrections.generate_training_examples()]
            if not lines:
                raise InputError("no_corrected_documents", "No document has a corrected entity.")
            path.write_text("".join(lines), encoding="utf-8")
        return len(lines)
