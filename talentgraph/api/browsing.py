"""The read operations of the web UI: lists, one document, completion, subgraphs and the entity map."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from talentgraph.api.catalogue import run_named_query
from talentgraph.api.context import AppContext
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.graph.store import Row
from talentgraph.pipeline.deduplication.review import DuplicatePair, list_duplicates
from talentgraph.queries.browsing import completion, listing, projection, subgraph
from talentgraph.queries.browsing.captions import SubmissionCaption, read_submission_captions
from talentgraph.queries.browsing.completion import CareerNodeType, Suggestion
from talentgraph.queries.browsing.documents import TaggedDocument, read_tagged_document
from talentgraph.queries.browsing.listing import DocumentSummary, Facet, NodeCounts
from talentgraph.queries.browsing.projection import ProjectedEntity
from talentgraph.queries.browsing.result_cache import ResultCache
from talentgraph.queries.browsing.subgraph import InducedSubgraph, Neighbourhood
from talentgraph.queries.catalogue import get_catalogue_query
from talentgraph.queries.catalogue.execution import (
    resolve_entity,
    resolve_organization_key,
)
from talentgraph.queries.document_table import DocumentTable
from talentgraph.queries.entity_lookup import StoredEntity
from talentgraph.queries.pagination import ResultPage
from talentgraph.queries.search import search_documents
from talentgraph.queries.search.syntax import parse_search_query
from talentgraph.records import DocumentKind, Label
from talentgraph.text.normalization import fold_case_and_accents


@dataclass(frozen=True)
class DocumentListing(ResultPage[DocumentSummary]):
    facets: list[Facet]


class GraphBrowser:
    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._cache = ResultCache()

    def count_documents_and_entities(self) -> NodeCounts:
        return listing.count_documents_and_entities(self._context.store)

    def get_table(self, kind: DocumentKind) -> DocumentTable:
        store = self._context.store
        # A table keeps its connection, which `close` ends.
        return self._cache.get_or_compute(store, (store, kind), partial(DocumentTable, store, kind))

    def list_documents(
        self, kind: DocumentKind, search: str, facets: Sequence[str], offset: int, limit: int
    ) -> DocumentListing:
        expression = parse_search_query(search) if search.strip() else None
        table = self.get_table(kind)
        rows = search_documents(table, expression) if expression else table.newest_rows
        rows = listing.filter_by_facets(table, rows, facets)
        page = ResultPage.from_slice(offset, table.get_ids(rows[offset : offset + limit]), len(rows))
        count_facets = partial(listing.count_facets, table, rows)
        summaries = table.store.read_executor.submit(listing.read_summaries, table.store, kind, page.items)
        facet_counts = (
            count_facets()
            if expression
            else self._cache.get_or_compute(table.store, (table, *facets), count_facets)
        )
        return DocumentListing(summaries.result(), page.total, page.next_offset, facet_counts)

    def get_summaries(self, kind: DocumentKind, ids: Sequence[str]) -> dict[str, DocumentSummary]:
        return {summary.id: summary for summary in listing.read_summaries(self._context.store, kind, ids)}

    def get_submission_captions(self, keys: Sequence[str]) -> dict[str, SubmissionCaption]:
        return read_submission_captions(self._context.store, keys)

    def get_document(self, kind: DocumentKind, id: str) -> TaggedDocument:
        return read_tagged_document(
            self._context.store, kind, resolve_document_id(self._context.store, kind, id)
        )

    def find_document_id(self, kind: DocumentKind, text: str) -> str:
        """Return the id of the document with the id `text`, or of the only one with that name or title."""
        with suppress(NotFoundError):
            return resolve_document_id(self._context.store, kind, text)
        suggestions, words = self.suggest_completions(text, kind), fold_case_and_accents(text).split()
        choices = [s for s in suggestions if fold_case_and_accents(s.name).split() == words] or suggestions
        if not choices:
            raise NotFoundError(
                "name_not_found",
                'No {noun} has "{text}" in its name, title or id; try fewer words.',
                noun=kind.noun,
                text=text,
            )
        if len(choices) > 1:
            raise InputError(
                "ambiguous_name",
                '"{text}" matches more than one {noun}: {choices}.',
                text=text,
                noun=kind.noun,
                choices="; ".join(f"{choice.name} ({choice.detail})" for choice in choices),
            )
        return choices[0].id

    def find_entity_by_wording(self, wording: str, preferred_label: Label | None = None) -> StoredEntity:
        """Return the entity with this key or wording. Of several types, `preferred_label` is chosen."""
        return resolve_entity(self._context.store, "entity", wording, preferred_label)

    def find_organization_key(self, wording: str) -> str:
        return resolve_organization_key(self._context.store, wording)

    def suggest_completions(
        self, text: str, among: DocumentKind | Label | CareerNodeType | None = None, limit: int = 8
    ) -> list[Suggestion]:
        """Suggest entities, unless `among` selects documents, organizations or credentials."""
        if isinstance(among, DocumentKind):
            return completion.suggest_documents(self._context.store, text, among, limit)
        if among in ("organization", "credential"):
            return completion.suggest_career_nodes(self._context.store, text, among, limit)
        return completion.suggest_entities(self._context.store, text, among or "", limit)

    def get_neighbourhood(
        self, node: str, sort: str | None = None, *, offset: int = 0, limit: int = 6
    ) -> Neighbourhood:
        """`node` is `ad:ID`, `cv:ID`, `organization:KEY` or an entity's key; `sort` is such a prefix."""
        return subgraph.read_neighbourhood(self._context.store, node, sort, offset, limit)

    def build_subgraph(self, values: Iterable[Any]) -> InducedSubgraph:
        """Return the nodes that a query's rows hold or name, with the edges between them."""
        return subgraph.read_induced_subgraph(self._context.store, values)

    def project_entities_to_2d(self, label: Label | None = None) -> list[ProjectedEntity]:
        return projection.project_entity_embeddings(self._context.store, label or "")

    def run_cached_query(self, name: str, /, **parameters: object) -> list[Row]:
        """Run a catalogue query. One without a required parameter reads the whole graph, and is cached."""
        query = get_catalogue_query(name)
        arguments = query.parse_arguments(parameters)
        run = partial(run_named_query, self._context, query, arguments)
        if any(parameter.default is None for parameter in query.parameters):
            return run()
        return self._cache.get_or_compute(self._context.store, (query.name, *arguments.values()), run)

    def list_cached_duplicates(self, *, joined: bool = False) -> list[DuplicatePair]:
        store = self._context.store
        return self._cache.get_or_compute(
            store, ("duplicates", joined), lambda: list_duplicates(store, joined)
        )
