"""The inputs that all benchmarks share, and the graphs that are built once and cached."""

import pickle
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from more_itertools import chunked

from benchmarks import corpus
from talentgraph import TalentGraph
from talentgraph.graph.embeddings.storage import is_embedded
from talentgraph.pipeline import loading
from talentgraph.pipeline.submissions import node_writer
from talentgraph.records import DocumentKind, Extraction

ADS_PER_CV = 0.03
_REMOVE_NEW_FLAGS = "MATCH (s:Submission) WHERE s.is_new IS NOT NULL REMOVE s.is_new"


@dataclass(frozen=True)
class BenchmarkContext:
    data_directory: Path
    work_directory: Path
    peer_python: Path
    """The interpreter of the environment that has the compared libraries."""
    quick: bool
    large_cv_count: int

    @property
    def sizes(self) -> tuple[int, int]:
        """The CV counts of the small and the large graph."""
        return (100, 1_000) if self.quick else (10_000, self.large_cv_count)

    def load_extractions(self, kind: DocumentKind) -> list[Extraction]:
        """Return the extractions of the real documents that the graphs are built from."""
        rows = corpus.read_records(self.data_directory, kind)
        rows = rows[: round(self.sizes[1] * (ADS_PER_CV if kind is DocumentKind.AD else 0.1))]
        cache_path = self.work_directory / f"{kind}s-{len(rows)}.pickle"
        if not cache_path.exists():
            with TalentGraph.open() as graph:
                extractions = list(graph.extract([corpus.to_document(kind, row) for row in rows], kind))
            cache_path.write_bytes(pickle.dumps(extractions))
        cached: list[Extraction] = pickle.loads(cache_path.read_bytes())
        return cached

    @contextmanager
    def open_cached_graph(self, cv_count: int) -> Iterator[TalentGraph]:
        """Yield the running, embedded graph of `cv_count` CVs. An interrupted build is resumed."""
        with open_running_graph(
            self.work_directory / f"{'quick' if self.quick else 'graph'}-{cv_count}"
        ) as graph:
            totals, ad_count = graph.browsing.count_documents_and_entities(), round(cv_count * ADS_PER_CV)
            if totals.ads < ad_count or totals.candidates < cv_count:
                print(f"Building the graph of {cv_count:,} CVs, which is cached.", file=sys.stderr)
                write_extractions(graph, self.load_extractions(DocumentKind.AD)[totals.ads : ad_count])
                synthesize_cv = corpus.CvSynthesizer(self.load_extractions(DocumentKind.CV)).synthesize_cv
                with reuse_features():
                    write_extractions(graph, map(synthesize_cv, range(totals.candidates, cv_count)))
                # Otherwise a server would check every CV for alerts while it is being timed.
                graph.context.store.write(_REMOVE_NEW_FLAGS)
            if not is_embedded(graph.context.store):
                graph.embed()
            yield graph

    @contextmanager
    def open_graph_copy(self, cv_count: int) -> Iterator[TalentGraph]:
        """Yield a temporary copy of the cached graph, for benchmarks that modify it."""
        with self.open_cached_graph(cv_count) as cached_graph:
            home = cached_graph.context.settings.home
        with tempfile.TemporaryDirectory(dir=self.work_directory) as directory:
            shutil.copytree(home, directory, dirs_exist_ok=True)
            with open_running_graph(Path(directory)) as graph:
                yield graph

    @contextmanager
    def open_empty_graph(self) -> Iterator[TalentGraph]:
        with (
            tempfile.TemporaryDirectory(dir=self.work_directory) as directory,
            open_running_graph(Path(directory)) as graph,
        ):
            yield graph


@contextmanager
def open_running_graph(home: Path) -> Iterator[TalentGraph]:
    with TalentGraph.open(home=home) as graph:
        try:
            graph.browsing.count_documents_and_entities()
            yield graph
        finally:
            graph.db.stop()


@contextmanager
def reuse_features() -> Iterator[None]:
    """Encode each distinct text once. Encoding takes longer than all the rest of a write."""
    encode_features, features_by_text = node_writer.encode_features, dict[str, str]()

    def encode_once(extraction: Extraction) -> str:
        text = extraction.document.text
        return features_by_text.get(text) or features_by_text.setdefault(text, encode_features(extraction))

    with patch.object(node_writer, "encode_features", encode_once):
        yield


def write_extractions(graph: TalentGraph, extractions: Iterable[Extraction]) -> None:
    """Run the stage of `ingest` that follows tagging, as two workers would."""
    with ThreadPoolExecutor(2) as writers:
        pending_writes = deque[Future[object]]()
        for batch in chunked(extractions, loading.MAX_BATCH_DOCUMENTS):
            if len(pending_writes) == 2:
                pending_writes.popleft().result()
            pending_writes.append(writers.submit(loading.write_batch, batch, graph.context.store))
        for pending_write in pending_writes:
            pending_write.result()
