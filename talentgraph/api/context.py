"""The services that features share, each created from the settings when it is first needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from threading import Lock
from typing import TYPE_CHECKING

from talentgraph.graph.local import LocalServer
from talentgraph.graph.security.secret_key import SecretKey
from talentgraph.graph.store import Store
from talentgraph.nlp.devices import choose_process_count, resolve_device
from talentgraph.pipeline.migrations.runner import migrate_graph
from talentgraph.progress import Progress, ignore_progress
from talentgraph.records import Document, DocumentKind, Extraction, IngestResult
from talentgraph.settings import Settings

if TYPE_CHECKING:
    from talentgraph.nlp.encoders.phrase import PhraseEncoder
    from talentgraph.nlp.extraction import Extractor
    from talentgraph.nlp.extraction_pool import ExtractionPool
    from talentgraph.nlp.gpu import GpuEndpoint
    from talentgraph.queries.matching.index import MatchIndex

_MIN_POOL_DOCUMENTS = 32


class AppContext:
    def __init__(
        self,
        settings: Settings,
        progress: Progress = ignore_progress,
        device: str = "cpu",
        threads: int | None = None,
        processes: int | None = 1,
        gpu: "GpuEndpoint | None" = None,
    ) -> None:
        self.settings = settings
        self.progress = progress
        self.device = resolve_device(device)
        self.threads = threads
        self.process_count = processes or choose_process_count(self.device)
        self._gpu = gpu
        self._store: Store | None = None
        self._connection_lock = Lock()

    @property
    def is_local(self) -> bool:
        """Whether the graph is in the Neo4j that this program manages."""
        return not self.settings.neo4j_uri

    @cached_property
    def local_server(self) -> LocalServer:
        return LocalServer(self.settings, self.progress)

    @property
    def secret_key(self) -> SecretKey:
        configured = self.settings.secret_key
        return SecretKey(
            self.settings.home / "secret-key", configured.get_secret_value() if configured else None
        )

    @property
    def store(self) -> Store:
        with self._connection_lock:
            if self._store is None:
                self._store = self.connect(Store.enable_restore_guard, migrate_graph)
            return self._store

    def connect(self, *preparations: Callable[[Store], None]) -> Store:
        """Open a new connection and apply `preparations` to it. The caller closes it."""
        settings = self.settings
        if settings.neo4j_uri:
            password = settings.neo4j_password and settings.neo4j_password.get_secret_value()
            store = Store(
                settings.neo4j_uri,
                settings.neo4j_user,
                password or None,
                settings.neo4j_database,
                self.secret_key,
            )
        else:
            server = self.local_server
            address = server.start()
            store = Store(
                address.uri,
                address.user,
                address.password,
                secret_key=self.secret_key,
                ensure_running=server.start,
                restart_if_failed=server.restart_if_failed,
                require_free_space=server.require_free_space,
            )
        with ExitStack() as on_failure:
            on_failure.callback(store.close)
            for prepare in preparations:
                prepare(store)
            on_failure.pop_all()
        return store

    @cached_property
    def match_indexes(self) -> dict[DocumentKind, "MatchIndex"]:
        from talentgraph.queries.matching.index import MatchIndex

        return {kind: MatchIndex(self.settings.home / "index", kind) for kind in DocumentKind}

    @cached_property
    def encoder(self) -> "PhraseEncoder":
        from talentgraph.nlp.encoders.phrase import PhraseEncoder

        return PhraseEncoder.load()

    @cached_property
    def extractor(self) -> "Extractor":
        from talentgraph.nlp.extraction import Extractor
        from talentgraph.nlp.tagging.tagger import Tagger

        scorer = self._gpu.connect_scorer() if self._gpu else None
        return Extractor(Tagger(self.settings.model, self.device, self.threads, scorer), self.encoder)

    @cached_property
    def _extraction_pool(self) -> "ExtractionPool":
        from talentgraph.nlp.extraction_pool import ExtractionPool

        return ExtractionPool(self.settings.model, self.device, self.process_count)

    @property
    def lookahead(self) -> int:
        """The number of batches that `submit_extraction` needs in advance to keep its processes busy."""
        return self.process_count - 1

    def extract(self, documents: Sequence[Document]) -> list[Extraction]:
        """Like `extractor.extract`, but a reference to this method does not load the model."""
        return self.extractor.extract(documents)

    def submit_extraction(self, documents: Sequence[Document]) -> Iterable[Extraction]:
        """Like `extract`, but in `process_count` processes."""
        pool = self._select_pool(documents)
        return pool.extract(documents) if pool else self.extract(documents)

    def load_documents(self, items: Iterable[Document | IngestResult]) -> Iterator[IngestResult]:
        """Tag and write `items`. The processes also derive their nodes, which would limit the writer."""
        from talentgraph.pipeline.loading import load_documents
        from talentgraph.pipeline.submissions.materialization import PreparedExtraction, prepare_extraction

        def submit(documents: Sequence[Document]) -> Iterable[Extraction | PreparedExtraction]:
            pool = self._select_pool(documents)
            return pool.extract(documents, prepare_extraction) if pool else self.extract(documents)

        return load_documents(items, submit, self.store, lookahead=self.lookahead)

    def _select_pool(self, documents: Sequence[Document]) -> "ExtractionPool | None":
        """A few documents do not start the processes.

        Nor do a few wait behind an import, if this process has loaded the model, as a server has.
        """
        has_only_pool = "_extraction_pool" in vars(self) and "extractor" not in vars(self)
        uses_pool = self.process_count > 1 and (len(documents) >= _MIN_POOL_DOCUMENTS or has_only_pool)
        return self._extraction_pool if uses_pool else None

    def close(self) -> None:
        """Close the connection. The next use of `store` opens a new one."""
        with self._connection_lock:
            if self._store:
                self._store.close()
            self._store = None
        if pool := vars(self).pop("_extraction_pool", None):
            pool.close()
        for index in vars(self).pop("match_indexes", {}).values():
            index.close()
