"""The pages of a node's neighbourhood, supply and demand, and the entity map."""

from dataclasses import asdict

from fastapi import APIRouter, Request, Response

from talentgraph.career import parse_month_index
from talentgraph.graph.store import Row
from talentgraph.records import DocumentKind, EntityKey, Label
from talentgraph.web.dependencies import GraphDep
from talentgraph.web.pages.context import PageContext
from talentgraph.web.rendering import render_page

MAX_CHART_MONTHS = 24

router = APIRouter(prefix="/explore")


@router.get("")
def show_neighbourhood_graph(
    request: Request, graph: GraphDep, node: str = "", ad: str = "", cv: str = "", organization: str = ""
) -> Response:
    """Show the neighbourhood of the given node; by default, that of the most frequent skill."""
    context = PageContext()
    with context.capture_error():
        if ad or cv:
            kind = DocumentKind.AD if ad else DocumentKind.CV
            node = f"{kind}:{graph.browsing.find_document_id(kind, ad or cv)}"
        elif organization:
            node = f"organization:{graph.browsing.find_organization_key(organization)}"
        elif not node.startswith(tuple(f"{type}:" for type in (*DocumentKind, *Label, "organization"))):
            suggestions = graph.browsing.suggest_completions(node, None if node else Label.TECHNICAL_SKILL, 1)
            node = suggestions[0].id if suggestions else node
        context["subgraph"] = asdict(graph.browsing.get_neighbourhood(node)) if node else None
    return render_page(request, "graph", **context)


@router.get("/market")
def show_supply_and_demand(
    request: Request, graph: GraphDep, label: Label = Label.TECHNICAL_SKILL, entity: str = ""
) -> Response:
    rows = graph.browsing.run_cached_query("supply_and_demand", type=label)
    context = PageContext(label=label, rows=rows, entity=entity)
    if wording := entity.strip() or next((row["key"] for row in rows), ""):
        with context.capture_error():
            resolved = graph.browsing.find_entity_by_wording(wording, label)
            context.update(entity=resolved.name, entity_type=EntityKey.parse(resolved.key).label)
            context.update(_build_monthly_chart_data(graph.query("demand_over_time", entity=resolved.key)))
    return render_page(request, "market", **context)


@router.get("/map")
def show_entity_map(request: Request, graph: GraphDep, label: Label | None = None) -> Response:
    return render_page(
        request, "map", label=label, points=list(map(asdict, graph.browsing.project_entities_to_2d(label)))
    )


def _build_monthly_chart_data(rows: list[Row]) -> Row:
    """Return the rows that are charted, and the counts of older and undated ads, which are not."""
    dated = [row for row in rows if row["month"] != "undated"]
    month_indexes = [parse_month_index(row["month"]) for row in dated]
    # `months_ago` is the position on the time axis, so that a month with no ads leaves a gap.
    positioned = [
        row | {"months_ago": month_indexes[-1] - index}
        for row, index in zip(dated, month_indexes, strict=True)
    ]
    return {
        "months": rows,
        "charted_months": [row for row in positioned if row["months_ago"] < MAX_CHART_MONTHS],
        "older_count": sum(row["ads"] for row in positioned if row["months_ago"] >= MAX_CHART_MONTHS),
        "undated_count": sum(row["ads"] for row in rows if row["month"] == "undated"),
    }
