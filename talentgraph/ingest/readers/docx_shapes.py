"""The fills and positions of a DOCX's shapes. All lengths are in points."""

import math
import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from talentgraph.ingest.readers.backgrounds import TWIPS_PER_POINT, HorizontalExtent, Shape
from talentgraph.ingest.readers.hidden_text import WHITE, parse_luminance
from talentgraph.ingest.readers.office_xml import get_attribute, get_local_name

DRAWING_NAMES = ("anchor", "inline", "pict")

_EMUS_PER_POINT = 12_700

_VML_SHAPES = ("{*}shape", "{*}rect", "{*}roundrect", "{*}oval")
_FILL_TAGS = ("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")


def read_twips_as_points(element: Element | None, name: str) -> float:
    """Return the attribute `name` in points, or 0 if it is absent or has another unit."""
    return _parse_number(get_attribute(element, name)) / TWIPS_PER_POINT


def read_text_area_extent(body: Element) -> HorizontalExtent:
    """Return the range between the page's margins."""
    width, margins = read_twips_as_points(body.find(".//{*}pgSz"), "w"), body.find(".//{*}pgMar")
    return HorizontalExtent(
        read_twips_as_points(margins, "left"), (width or math.inf) - read_twips_as_points(margins, "right")
    )


def read_shape(drawing: Element, text_extent: HorizontalExtent) -> Shape:
    """Read a DrawingML `anchor` or `inline`, or a VML `pict`."""
    if get_local_name(drawing) == "pict":
        return _read_vml_shape(drawing)
    size, horizontal = drawing.find("{*}extent"), drawing.find("{*}positionH")
    width, height = (
        _parse_number(get_attribute(size, name)) / _EMUS_PER_POINT or math.inf for name in ("cx", "cy")
    )
    origin = {"page": 0, "leftMargin": 0, "margin": text_extent.left, "column": text_extent.left}.get(
        get_attribute(horizontal, "relativeFrom")
    )
    x, y = _read_position_offset(horizontal), _read_position_offset(drawing.find("{*}positionV"))
    is_in_cell = next(drawing.iterancestors("{*}tc"), None) is not None
    left = None if x is None or origin is None or is_in_cell else origin + x
    top = y if y is not None else 0 if get_local_name(drawing) == "inline" else math.inf
    fills, is_behind_text = tuple(_read_fill_luminances(drawing)), drawing.get("behindDoc") in ("1", "true")
    return Shape(HorizontalExtent.from_width(width, left), top, height, fills, is_behind_text)


def _read_position_offset(position: Element | None) -> float | None:
    offset = None if position is None else position.findtext("{*}posOffset")
    return None if offset is None else _parse_number(offset) / _EMUS_PER_POINT


def _read_fill_luminances(drawing: Element) -> Iterator[float | None]:
    for part in drawing.iter("{*}pic", "{*}wsp"):
        fill = next(
            (child for child in part.iterfind("{*}spPr/*") if get_local_name(child) in _FILL_TAGS), None
        )
        if get_local_name(part) == "pic":
            yield None
        elif fill is None:
            if get_attribute(part.find("{*}style/{*}fillRef"), "idx") not in ("", "0"):
                yield None
        elif get_local_name(fill) == "solidFill" and len(fill) and not len(fill[0]):
            colour = get_attribute(fill[0], "val")
            yield WHITE if colour in ("bg1", "lt1", "window") else parse_luminance(colour)
        elif get_local_name(fill) != "noFill":
            yield None


def _read_vml_shape(drawing: Element) -> Shape:
    parts = list(drawing.iter(*_VML_SHAPES))
    style = "".join(child.get("style", "") for child in drawing)
    sizes = dict(re.findall(r"(?<![\w-])(width|height): ?(\d+\.?\d*)pt", style))
    width, height = (float(sizes.get(name, math.inf)) for name in ("width", "height"))
    fills = tuple(
        None
        if part.find("{*}imagedata") is not None or get_attribute(part.find("{*}fill"), "type")
        else parse_luminance(part.get("fillcolor", "white").partition(" ")[0])
        for part in parts
        if part.get("filled") not in ("f", "false") or part.find("{*}imagedata") is not None
    )
    return Shape(HorizontalExtent.from_width(width), math.inf, height, fills, "z-index:-" in style)


def _parse_number(text: str) -> float:
    return float(text) if re.fullmatch(r"-?\d{1,12}(?:\.\d+)?", text) else 0
