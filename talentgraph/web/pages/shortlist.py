"""The home page: an ad, its requirements and its shortlist."""

from collections import Counter
from contextlib import suppress
from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from talentgraph.api import TalentGraph
from talentgraph.api.matching import Stored
from talentgraph.api.shortlist_export import ShortlistFormat
from talentgraph.errors import NotFoundError
from talentgraph.graph.pseudonyms import is_pseudonym
from talentgraph.queries.matching.query_builder import EXAMPLES_WEIGHT
from talentgraph.queries.matching.results import Match
from talentgraph.queries.matching.scoring import DEFAULT_WEIGHTS
from talentgraph.queries.pagination import ResultPage
from talentgraph.records import DocumentKind
from talentgraph.web import limits
from talentgraph.web.dependencies import GraphDep, OffsetParam, PastedAdsDep, UserDep
from talentgraph.web.pages.context import PageContext
from talentgraph.web.pages.shortlist_form import (
    FormFields,
    FormFieldsDep,
    apply_valid_fields,
    convert_preferences_to_form_fields,
    parse_shortlist_request,
    select_ad_fields,
)
from talentgraph.web.rendering import build_url, render_page
from talentgraph.web.rest.ads import save_preferences
from talentgraph.web.rest.shortlists import export_shortlist
from talentgraph.web.schemas import ShortlistRequest

router = APIRouter()

OPEN_ADS_PAGE_SIZE = 8
LATEST_ALERT_COUNT = 5


@router.api_route("/", methods=["GET", "POST"])
def show_shortlist(
    request: Request,
    graph: GraphDep,
    user: UserDep,
    drafts: PastedAdsDep,
    fields: FormFieldsDep,
    offset: OffsetParam = 0,
) -> Response:
    anonymous = "anonymous" in fields
    context = PageContext(
        fields=fields, anonymous=anonymous, default_weights=DEFAULT_WEIGHTS | {"examples": EXAMPLES_WEIGHT}
    )

    def rank_candidates(valid_fields: FormFields) -> None:
        query = parse_shortlist_request(valid_fields, drafts)
        shortlist = graph.shortlist(query.reference, query.limit, **query.preferences)
        context.update(shortlist_request=query, shortlist=shortlist)

    with context.capture_error():
        if "find" in fields:
            ad_id = graph.browsing.find_document_id(DocumentKind.AD, fields["find"])
            return RedirectResponse(build_url("/", ad=ad_id, anonymous=anonymous), 303)
        if ad_fields := select_ad_fields(fields):
            context["shortlist_request"] = query = parse_shortlist_request(ad_fields, drafts)
            context["requirements"] = graph.requirements(query.reference, saved=False)
            if "text" in fields:
                other_fields = [field for field in fields.multi_items() if field[0] != "text"]
                draft_field = ("draft", drafts.add_text(fields["text"]))
                return RedirectResponse(f"/?{urlencode([draft_field, *other_fields])}", 303)
            if "ad" in fields and fields.keys() <= {"ad", "anonymous", "applicants", "why"}:
                saved_fields = convert_preferences_to_form_fields(graph.ads.get_preferences(fields["ad"]))
                context["fields"] = fields = FormFields([*fields.multi_items(), *saved_fields])
            context["field_errors"] = apply_valid_fields(fields, rank_candidates)
            query, stored_ad = context["shortlist_request"], context["shortlist"].ad
            if stored_ad and fields.keys() <= {"draft", "anonymous"}:
                return RedirectResponse(build_url("/", ad=stored_ad.id, anonymous=anonymous), 303)
            # Only a change in the form saves it, so opening someone's link overwrites nothing.
            if request.method == "POST" and "save" in fields and query.ad and not user.read_only:
                save_preferences(graph, user, query)
            graph.bias.record_ranking(
                query.reference, context["shortlist"].matches, by=user.name, **query.preferences
            )
            _add_explained_matches_to_context(context, graph, query, fields)
    if anonymous and "shortlist" in context:
        context["shortlist"] = graph.anonymizer.mask_shortlist(context["shortlist"])
        for name in ("compared", "examples"):
            context[name] = graph.anonymizer.mask_matches(context.get(name, []))
        # A typed name must not appear beside its pseudonym.
        explained = [context["explained"]] if "explained" in context and is_pseudonym(fields["why"]) else []
        context["explained"] = next(iter(graph.anonymizer.mask_matches(explained)), None)
    if "requirements" in context:
        return render_page(
            request, "shortlist", format_mark=partial(_get_mark_display_name, graph), **context
        )
    alerts = graph.alerts.list_pending()
    latest_alerts = ResultPage.from_sequence(alerts, 0, LATEST_ALERT_COUNT)
    return render_page(
        request,
        "start",
        alerts=graph.anonymizer.mask_alerts(latest_alerts) if anonymous else latest_alerts,
        alert_counts=Counter(alert.ad for alert in alerts),
        totals=graph.browsing.count_documents_and_entities(),
        open_ads=graph.ads.list_open(offset=offset, limit=OPEN_ADS_PAGE_SIZE),
        offset=offset,
        page_size=OPEN_ADS_PAGE_SIZE,
        **context,
    )


@router.post("/export")
def download_shortlist(
    graph: GraphDep,
    user: UserDep,
    drafts: PastedAdsDep,
    fields: FormFieldsDep,
    format: ShortlistFormat,
    client: bool = False,
) -> Response:
    query = parse_shortlist_request(fields, drafts)
    anonymous = client and "export_anonymous" in fields
    return export_shortlist(graph, user, query, format, client, anonymous, "export_selected" in fields)


def _get_mark_display_name(graph: TalentGraph, mark: str) -> str:
    """Return the name of the entity whose key a suggestion submitted, and any other `mark` unchanged."""
    with suppress(NotFoundError):
        if ":" in mark:
            return graph.browsing.find_entity_by_wording(mark).name
    return mark


def _add_explained_matches_to_context(
    context: PageContext, graph: TalentGraph, query: ShortlistRequest, fields: FormFields
) -> None:
    match_by_id = {match.id: match for match in context["shortlist"].matches}

    def explain_candidate(id: str) -> Match:
        return match_by_id.get(id) or graph.why(query.reference, Stored(id), **query.preferences)

    compared_ids = list(dict.fromkeys(fields.getlist("compare")))[: limits.MAX_COMPARED_CANDIDATES]
    with context.capture_error("explanation_error"):
        context["examples"] = list(map(explain_candidate, query.like))
        context["compared"] = list(map(explain_candidate, compared_ids))
        if "why" in fields:
            context["explained"] = explain_candidate(
                graph.browsing.find_document_id(DocumentKind.CV, fields["why"])
            )
