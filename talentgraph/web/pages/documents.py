"""The pages of ads, candidates, duplicates and corrections."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from fastapi import APIRouter, Request, Response

from talentgraph.api import TalentGraph
from talentgraph.api.anonymization import index_summaries_by_pseudonym, mask_decisions
from talentgraph.api.matching import Stored
from talentgraph.errors import NotFoundError
from talentgraph.graph.corrections import Correction, CorrectionAction
from talentgraph.graph.document_keys import make_document_key
from talentgraph.graph.pseudonyms import is_pseudonym
from talentgraph.queries.browsing.captions import SubmissionCaption
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind, EntityKey
from talentgraph.web.career_view import group_career_entries
from talentgraph.web.dependencies import (
    AnonymousParam,
    EditorDep,
    FacetsParam,
    GraphDep,
    OffsetParam,
    SearchParam,
    UserDep,
)
from talentgraph.web.pages.context import PageContext
from talentgraph.web.rendering import COLLECTION_BY_KIND, render_page

router = APIRouter()

PAGE_SIZE = 20
PANEL_SIZE = 5
HISTORY_PAGE_SIZE = 10


def _add_document_routes(kind: DocumentKind) -> None:
    @router.get(f"/{COLLECTION_BY_KIND[kind]}")
    def show_listing(
        request: Request,
        graph: GraphDep,
        q: SearchParam = "",
        facet: FacetsParam = (),
        offset: OffsetParam = 0,
    ) -> Response:
        context = PageContext(kind=kind, q=q, selected_facets=facet, offset=offset, page_size=PAGE_SIZE)
        with context.capture_error():
            context["listing"] = graph.browse(kind, q, facet, offset=offset, limit=PAGE_SIZE)
        return render_page(request, "listing", **context)

    @router.get(f"/{COLLECTION_BY_KIND[kind]}/{{id:path}}")
    def show_document(
        request: Request,
        graph: GraphDep,
        id: str,
        offset: OffsetParam = 0,
        reveal: bool = False,
        anonymous: AnonymousParam = False,
    ) -> Response:
        if kind is DocumentKind.CV and is_pseudonym(id) and not reveal:
            return render_page(request, "anonymous_cv", anonymous=True, cv=graph.anonymizer.read_cv(id))
        history = ResultPage.from_sequence(graph.list_history(kind, id)[::-1], offset, HISTORY_PAGE_SIZE)
        candidate_ids = [event.candidate for event in history.items]
        if anonymous := anonymous and kind is DocumentKind.AD:
            masks = graph.anonymizer.build_masks(candidate_ids)
            history = replace(history, items=mask_decisions(history.items, masks))
            candidates = index_summaries_by_pseudonym(masks)
        else:
            candidates = graph.browsing.get_summaries(DocumentKind.CV, candidate_ids)
        return render_page(
            request,
            "document",
            anonymous=anonymous,
            document=graph.browsing.get_document(kind, id),
            originals=graph.originals.list_files(kind, id),
            career=kind is DocumentKind.CV and group_career_entries(graph.corrections.list_entries(id)),
            history=history,
            candidates=candidates,
            offset=offset,
            page_size=HISTORY_PAGE_SIZE,
        )


for _kind in DocumentKind:
    _add_document_routes(_kind)


@router.get("/write-ad")
def show_ad_form(request: Request, graph: GraphDep, _: EditorDep, ad: str = "") -> Response:
    return render_page(request, "ad_form", ad=graph.ads.get_content(ad) if ad else None)


@router.get("/panels/{panel}")
def show_document_panel(
    request: Request,
    graph: GraphDep,
    user: UserDep,
    panel: Literal["matches", "gap", "alike"],
    kind: DocumentKind,
    id: str,
    other: str = "",
    anonymous: AnonymousParam = False,
) -> Response:
    """Render a fragment that a document's page loads after its text."""
    is_ad = kind is DocumentKind.AD
    context = PageContext(panel=panel, kind=kind, id=id, anonymous=anonymous)
    with context.capture_error("panel_error"):
        if panel == "alike":
            query, parameter = ("ads_like", "ad") if is_ad else ("candidates_like", "candidate")
            context["similar_documents"] = graph.query(query, **{parameter: id}, limit=PANEL_SIZE)
        elif panel == "matches":
            context["matches"] = (graph.match if is_ad else graph.jobs)(Stored(id), PANEL_SIZE)
            if is_ad:
                graph.bias.record_ranking(Stored(id), context["matches"], by=user.name)
            if is_ad and anonymous:
                context["matches"] = graph.anonymizer.mask_matches(context["matches"])
            context["unscored_count"] = graph.list_unscored(limit=0).total if is_ad else 0
            context["gap"] = next(iter(context["matches"]), None)
        else:
            other_kind = DocumentKind.CV if is_ad else DocumentKind.AD
            other_id = graph.browsing.find_document_id(other_kind, other)
            ad, candidate = (id, other_id) if is_ad else (other_id, id)
            context["gap"] = graph.why(Stored(ad), Stored(candidate))
            context["other_document"] = graph.browsing.get_document(other_kind, other_id)
    return render_page(request, "panels", **context)


@router.get("/not-scored")
def show_unscored(
    request: Request, graph: GraphDep, offset: OffsetParam = 0, anonymous: AnonymousParam = False
) -> Response:
    page = graph.list_unscored(offset=offset, limit=PAGE_SIZE)
    page = graph.anonymizer.mask_unscored(page) if anonymous else page
    return render_page(
        request, "not_scored", anonymous=anonymous, page=page, offset=offset, page_size=PAGE_SIZE
    )


@router.get("/duplicates")
def show_duplicates(
    request: Request, graph: GraphDep, joined: bool = False, offset: OffsetParam = 0
) -> Response:
    page = ResultPage.from_sequence(graph.browsing.list_cached_duplicates(joined=joined), offset, PAGE_SIZE)
    ids = [id for pair in page.items for id in (pair.id, pair.other)]
    keys = [make_document_key(pair.kind, id) for pair in page.items for id in (pair.id, pair.other)]
    summaries = {kind: graph.browsing.get_summaries(kind, ids) for kind in DocumentKind}
    return render_page(
        request,
        "duplicates",
        page=page,
        joined=joined,
        summaries=summaries,
        captions=graph.browsing.get_submission_captions(keys),
        offset=offset,
        page_size=PAGE_SIZE,
    )


@router.get("/corrections")
def show_corrections(request: Request, graph: GraphDep, offset: OffsetParam = 0) -> Response:
    page = ResultPage.from_sequence(graph.corrections.all()[::-1], offset, PAGE_SIZE)
    keys = [key for correction in page.items for key in (correction.document, correction.other) if key]
    captions = graph.browsing.get_submission_captions(keys)
    return render_page(
        request,
        "corrections",
        page=page,
        captions=captions,
        summaries=[_summarize_correction(graph, correction, captions) for correction in page.items],
        offset=offset,
        page_size=PAGE_SIZE,
    )


def _summarize_correction(
    graph: TalentGraph, correction: Correction, captions: Mapping[str, SubmissionCaption]
) -> str:
    """Return `correction.summary` with names in place of ids and entity keys."""

    def describe_entity(key: str, name: str | None) -> str:
        label, form = EntityKey.parse(key)
        with suppress(NotFoundError):
            if not name and (entity := graph.browsing.find_entity_by_wording(key)).key == key:
                name = entity.name
        return f"{name or form} ({label.replace('_', ' ')})"

    document, other = (
        make_document_key(captions[key].kind, captions[key].name) if key and key in captions else key
        for key in (correction.document, correction.other)
    )
    named = replace(correction, document=document, other=other)
    if correction.action is CorrectionAction.REPOST:  # Its `target` is a posting, not an entity.
        return named.summary
    old_name = correction.wording if correction.action is CorrectionAction.RENAME else None
    return replace(
        named,
        entity=correction.entity and describe_entity(correction.entity, old_name),
        target=correction.target and describe_entity(correction.target, correction.name),
    ).summary
