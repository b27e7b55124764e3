"""Resolves the ads and CVs that callers name, and ranks them against each other."""

import os
import re
from collections.abc import Set
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from threading import Lock

from cachetools import LRUCache, cached

from talentgraph.api.context import AppContext
from talentgraph.errors import InputError, NotFoundError
from talentgraph.graph.corrections import (
    apply_corrections,
    find_applicable_corrections,
    rename_extracted_entities,
)
from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.nlp.encoders.profile import compute_profile_vector
from talentgraph.nlp.judging.judge import Judge
from talentgraph.pipeline.decisions import Decision, list_dismissals
from talentgraph.pipeline.submissions.repository import find_ad_by_text
from talentgraph.queries.eligibility import find_eligible_ids
from talentgraph.queries.matching import ranking
from talentgraph.queries.matching.ads import AdFeatures, read_ad
from talentgraph.queries.matching.cvs import CvFeatures, read_cv
from talentgraph.queries.matching.filter_builder import build_match_filters
from talentgraph.queries.matching.marks import apply_marks
from talentgraph.queries.matching.query_builder import build_match_query, read_narrower_keys
from talentgraph.queries.matching.requirements import DraftRequirement, convert_clause_to_requirements
from talentgraph.queries.matching.results import Match, Preferences
from talentgraph.queries.matching.scoring import MatchQuery
from talentgraph.queries.matching.unscorable import explain_unscorable_cv, explain_unsupported_language
from talentgraph.records import Document, DocumentKind, Extraction, IngestResult

MAX_MATCH_COUNT = 1000
MAX_CACHED_ADS = 16

# A mistyped id or file name must be an error, and never be matched as the text of an ad.
_ID_OR_PATH = re.compile(
    r"\S*|[^\s:]+:\S.{0,200}|.{1,250}\.(?:pdf|docx?|odt|rtf|txt|md|html?|jsonl?|gz)|[.~]*/.*", re.I
)


@dataclass(frozen=True, slots=True)
class Stored:
    """An id, never a file or a text. For programs that pass on their own users' input."""

    id: str


@dataclass(frozen=True, slots=True)
class Pasted:
    """A text, never an id or a file."""

    text: str


DocumentReference = str | os.PathLike[str] | Stored | Pasted | Document
"""A plain string is tried as a file, then as an id, then as the text itself."""
ResolvedDocument = str | Extraction
"""The id of a stored document, or the extraction of one that is not stored."""


class Matcher:
    def __init__(self, context: AppContext) -> None:
        self.context = context
        # A recruiter reweights one ad many times. CVs are not cached, so that erasure leaves no copy.
        self._extract_ad = cached(LRUCache(MAX_CACHED_ADS), lambda ad: ad.digest, Lock())(
            self._extract_document
        )

    def resolve_ad(self, reference: DocumentReference) -> ResolvedDocument:
        """A text or a file that is already stored resolves to the stored ad, with its decisions."""
        ad = self._resolve_document_reference(reference, DocumentKind.AD)
        return (
            ad
            if isinstance(ad, str)
            else find_ad_by_text(self.context.store, ad.text) or self._extract_ad(ad)
        )

    def resolve_cv(self, reference: DocumentReference) -> ResolvedDocument:
        cv = self._resolve_document_reference(reference, DocumentKind.CV)
        return cv if isinstance(cv, str) else self._extract_document(cv)

    def build_query(self, ad: ResolvedDocument, preferences: Preferences) -> MatchQuery:
        store, features = self.context.store, self._get_ad_features(ad)
        if reason := explain_unsupported_language(DocumentKind.AD, features.language):
            raise InputError("ad_language_unsupported", "{reason} Match a translation of it.", reason=reason)
        drafts, edges = apply_marks(store, features, preferences, self._parse_typed_requirement)
        examples = [self._get_cv_features(self.resolve_cv(Stored(id))).record for id in preferences.like]
        narrower_keys = read_narrower_keys(store, drafts)
        return build_match_query(
            Judge.load(), replace(features, edges=edges), drafts, narrower_keys, preferences.weights, examples
        )

    def rank_candidates(
        self,
        ad: ResolvedDocument,
        limit: int,
        preferences: Preferences,
        among: Set[str] | None = None,
        min_score: float = 0,
    ) -> list[Match]:
        _check_match_limit(limit)
        store = self.context.store
        eligible_ids = find_eligible_ids(store, ad if isinstance(ad, str) else None, preferences)
        if among is not None:
            eligible_ids = set(among if eligible_ids is None else among & eligible_ids)
        return ranking.rank_candidates(
            store,
            self.context.match_indexes[DocumentKind.CV],
            self.build_query(ad, preferences),
            build_match_filters(store, preferences, ad),
            limit,
            {decision.candidate for decision in self._list_dismissals(ad, DocumentKind.AD)},
            eligible_ids,
            min_score,
        )

    def rank_ads(self, cv: ResolvedDocument, limit: int, preferences: Preferences) -> list[Match]:
        _check_match_limit(limit)
        if not (features := self._get_cv_features(cv)).is_scorable:
            reason = explain_unscorable_cv(features.language)
            raise InputError("cv_unscorable", "{reason} No ad can be matched to it.", reason=reason)
        return ranking.rank_ads(
            self.context.store,
            self.context.match_indexes[DocumentKind.AD],
            features,
            build_match_filters(self.context.store, preferences),
            limit,
            {decision.ad for decision in self._list_dismissals(cv, DocumentKind.CV)},
        )

    def explain_pair(self, ad: ResolvedDocument, cv: ResolvedDocument, preferences: Preferences) -> Match:
        query = self.build_query(ad, preferences)
        filters = build_match_filters(self.context.store, preferences, ad)
        match = ranking.explain_pair(self.context.store, query, self._get_cv_features(cv), filters)
        dismissals = [
            f"Dismissed by {decision.by}." if decision.by else "Dismissed."
            for decision in self._list_dismissals(ad, DocumentKind.AD)
            if decision.candidate == cv
        ]
        return replace(match, ruled_out=(*dismissals, *match.ruled_out))

    def _extract_document(self, document: Document) -> Extraction:
        return replace(self.context.extractor, records_version=False).extract([document])[0]

    def _list_dismissals(self, document: ResolvedDocument, kind: DocumentKind) -> list[Decision]:
        if not isinstance(document, str):
            return []
        return list_dismissals(self.context.store.read, make_document_key(kind, document))

    def _get_ad_features(self, ad: ResolvedDocument) -> AdFeatures:
        if isinstance(ad, str):
            return read_ad(self.context.store, ad)
        return AdFeatures.from_extraction(self._apply_entity_corrections(ad))

    def _get_cv_features(self, cv: ResolvedDocument) -> CvFeatures:
        if isinstance(cv, str):
            return read_cv(self.context.store, cv)
        return CvFeatures.from_extraction(self._apply_entity_corrections(cv))

    def _parse_typed_requirement(self, wording: str) -> list[DraftRequirement]:
        """Read a requirement in a recruiter's own words as the only one of an ad."""
        from talentgraph.nlp.parsing.clauses import REQUIREMENT_PREFIX, parse_requirement

        document = Document(DocumentKind.AD, "", REQUIREMENT_PREFIX + wording)
        mentions = self._apply_entity_corrections(self._extract_ad(document)).mentions
        return list(convert_clause_to_requirements(document.text, parse_requirement(wording), mentions))

    def _apply_entity_corrections(self, extraction: Extraction) -> Extraction:
        """Return the extraction as it would be if the document were stored."""
        corrections = find_applicable_corrections(self.context.store.read, ())
        corrected = rename_extracted_entities(apply_corrections(extraction, corrections, ()), corrections)
        return replace(corrected, profile=compute_profile_vector(corrected.edges, self.context.encoder))

    def _resolve_document_reference(self, reference: DocumentReference, kind: DocumentKind) -> str | Document:
        match reference:
            case Stored(id):
                return resolve_document_id(self.context.store, kind, id)
            case Pasted(text):
                from talentgraph.ingest.documents import make_document

                return make_document(kind, "pasted", text)
            case Document():
                from talentgraph.ingest.documents import normalize_document

                return normalize_document(reference)
            case str() if not os.path.isfile(reference):  # noqa: PTH113, as Path.is_file fails on a long text
                try:
                    return self._resolve_document_reference(Stored(reference), kind)
                except NotFoundError:
                    if _ID_OR_PATH.fullmatch(reference):
                        raise NotFoundError(
                            "reference_not_found",
                            "{reference} is neither the id of a stored {noun} nor a file.",
                            reference=reference,
                            noun=kind.noun,
                        ) from None
                return self._resolve_document_reference(Pasted(reference), kind)
        return _read_single_document(Path(reference), kind)


def _read_single_document(path: Path, kind: DocumentKind) -> Document:
    from talentgraph.ingest.files import read_files

    first, *others = islice(read_files([path], kind), 2)
    if others:
        raise InputError(
            "several_documents",
            "{path} holds several documents; ingest it, then match one by its id.",
            path=path,
        )
    if isinstance(first, IngestResult):
        parameters = {**first.parameters, "input_path": path, "cause": first.reason}
        raise InputError(first.code or "unreadable_input", "{input_path}: {cause}", **parameters)
    return first


def _check_match_limit(limit: int) -> None:
    if not 1 <= limit <= MAX_MATCH_COUNT:
        raise InputError(
            "invalid_limit", "The limit must be between 1 and {maximum:,}.", maximum=MAX_MATCH_COUNT
        )
