"""Anonymous copies of shortlists and CVs, for a client and for blind review."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from more_itertools import flatten, map_reduce

from talentgraph.api.context import AppContext
from talentgraph.api.shortlists import Shortlist
from talentgraph.errors import NotFoundError
from talentgraph.graph.document_keys import make_document_key, parse_document_id
from talentgraph.graph.lookup import resolve_document_id
from talentgraph.graph.pseudonyms import read_pseudonyms
from talentgraph.pipeline.alerts.repository import Alert
from talentgraph.pipeline.decisions import Decision, DecisionEvent
from talentgraph.pipeline.submissions.repository import list_node_submissions, read_extractions
from talentgraph.queries.browsing.documents import read_tagged_document
from talentgraph.queries.browsing.listing import DocumentSummary, read_summaries
from talentgraph.queries.matching.results import Assessment, Match
from talentgraph.queries.matching.unscorable import UnscoredCandidate
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import CV_SEPARATOR, DocumentKind

_Decision = TypeVar("_Decision", Decision, DecisionEvent)


@dataclass(frozen=True, slots=True)
class CandidateMask:
    """One candidate's anonymous summary, whose id and name are their pseudonym, and their text filter."""

    summary: DocumentSummary
    mask_text: Callable[[str], str]

    def mask_match(self, match: Match) -> Match:
        def mask_assessments(items: Sequence[Assessment]) -> tuple[Assessment, ...]:
            return tuple(
                replace(
                    item,
                    via=item.via and self.mask_text(item.via),
                    evidence=item.evidence and self.mask_text(item.evidence),
                )
                for item in items
            )

        return replace(
            match,
            id=self.summary.id,
            name=self.summary.id,
            title=self.summary.title or "",
            parts=tuple(replace(part, reason=self.mask_text(part.reason)) for part in match.parts),
            met=mask_assessments(match.met),
            related=mask_assessments(match.related),
            missing=mask_assessments(match.missing),
            ruled_out=tuple(map(self.mask_text, match.ruled_out)),
        )


def mask_decisions(items: Iterable[_Decision], masks: Mapping[str, CandidateMask]) -> list[_Decision]:
    return [
        replace(item, candidate=mask.summary.id, note=mask.mask_text(item.note))
        for item in items
        if (mask := masks.get(item.candidate))
    ]


def index_summaries_by_pseudonym(masks: Mapping[str, CandidateMask]) -> dict[str, DocumentSummary]:
    """Return the anonymous summaries by pseudonym."""
    return {mask.summary.id: mask.summary for mask in masks.values()}


@dataclass(frozen=True, slots=True)
class AnonymousCv:
    id: str
    """The pseudonym."""
    title: str | None
    text: str


class Anonymizer:
    """Each method leaves out a candidate who has just been erased."""

    def __init__(self, context: AppContext) -> None:
        self._context = context

    def build_masks(self, ids: Collection[str]) -> dict[str, CandidateMask]:
        from talentgraph.nlp.redaction.anonymization import CvAnonymizer

        store = self._context.store
        pseudonyms = read_pseudonyms(store, ids)
        members = list_node_submissions(store.read, [make_document_key(DocumentKind.CV, id) for id in ids])
        extractions = read_extractions(store.read, [member.key for member in members])
        cvs_by_id = map_reduce(
            (member for member in members if member.key in extractions),
            lambda member: parse_document_id(member.node_key),
            lambda member: extractions[member.key],
        )
        masks = {}
        for named in read_summaries(store, DocumentKind.CV, list(pseudonyms.keys() & cvs_by_id.keys())):
            mask_text = CvAnonymizer(cvs_by_id[named.id], named.name or "").mask_text
            summary = DocumentSummary(
                id=pseudonyms[named.id],
                name=pseudonyms[named.id],
                title=named.title and mask_text(named.title),
                years=named.years,
                skills=list(map(mask_text, named.skills)),
                company=None,
                place=None,
                status=None,
                posted=None,
                email=None,
                phone=None,
            )
            masks[named.id] = CandidateMask(summary, mask_text)
        return masks

    def mask_matches(self, matches: Sequence[Match]) -> list[Match]:
        masks = self.build_masks([match.id for match in matches])
        return [masks[match.id].mask_match(match) for match in matches if match.id in masks]

    def mask_alerts(self, page: ResultPage[Alert]) -> ResultPage[Alert]:
        masks = self.build_masks({alert.candidate for alert in page.items})
        items = [
            replace(alert, candidate=mask.summary.id, name=mask.summary.id, title=mask.summary.title or "")
            for alert in page.items
            if (mask := masks.get(alert.candidate))
        ]
        return replace(page, items=items)

    def mask_unscored(self, page: ResultPage[UnscoredCandidate]) -> ResultPage[UnscoredCandidate]:
        pseudonyms = read_pseudonyms(self._context.store, [item.id for item in page.items])
        items = [
            replace(item, id=pseudonym, name=pseudonym)
            for item in page.items
            if (pseudonym := pseudonyms.get(item.id))
        ]
        return replace(page, items=items)

    def mask_shortlist(self, shortlist: Shortlist) -> Shortlist:
        masks = self.build_masks(shortlist.candidates)
        events = mask_decisions(flatten(shortlist.history.values()), masks)
        return Shortlist(
            ad=shortlist.ad,
            matches=[masks[match.id].mask_match(match) for match in shortlist.matches if match.id in masks],
            decisions={item.candidate: item for item in mask_decisions(shortlist.decisions.values(), masks)},
            candidates=index_summaries_by_pseudonym(masks),
            history=dict(map_reduce(events, lambda event: event.candidate)),
            not_scored=self.mask_unscored(shortlist.not_scored),
            stages={masks[id].summary.id: stage for id, stage in shortlist.stages.items() if id in masks},
        )

    def read_cv(self, candidate: str) -> AnonymousCv:
        """Return the latest CV of `candidate`, masked and without its references."""
        from talentgraph.ingest.cv_detection import remove_references_section

        id = resolve_document_id(self._context.store, DocumentKind.CV, candidate)
        text = read_tagged_document(self._context.store, DocumentKind.CV, id).text.partition(CV_SEPARATOR)[0]
        if not (mask := self.build_masks([id]).get(id)):
            raise NotFoundError("document_just_removed", "{id} has just been removed.", id=candidate)
        return AnonymousCv(
            mask.summary.id, mask.summary.title, mask.mask_text(remove_references_section(text))
        )
