"""The colours, table cells and shapes of an RTF file, which are declared apart from their text."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from talentgraph.ingest.readers.backgrounds import TWIPS_PER_POINT, HorizontalExtent, Shape
from talentgraph.ingest.readers.hidden_text import WHITE, compute_luminance, get_background_if_uniform

_COLOUR_TABLE = re.compile(r"\{\\colortbl([^}]*)")
_SHAPE_PROPERTY = re.compile(r"\\sn (\w+)\}\s*\{\\sv\s*(\d{0,10})")


class RtfCell(NamedTuple):
    extent: HorizontalExtent
    background: float | None


def parse_colour_table(source: str) -> dict[int, float]:
    """Return the luminance of each entry of the colour table, by index."""
    table = _COLOUR_TABLE.search(source)
    entries = (
        [re.findall(r"(?:red|green|blue)(\d+)", entry) for entry in table[1].split(";")] if table else []
    )
    return {index: compute_luminance(*map(int, rgb)) for index, rgb in enumerate(entries) if len(rgb) == 3}


def parse_text_area_extent(source: str) -> HorizontalExtent:
    """Return the range between the page's margins. The defaults are those of the RTF specification."""
    right = _read_control_word_points(source, "paperw", 612) - _read_control_word_points(source, "margr", 90)
    return HorizontalExtent(_read_control_word_points(source, "margl", 90), right)


def parse_table_rows(source: str, margin: float, colours: dict[int, float]) -> Iterator[list[RtfCell]]:
    """Yield the cells of each table row. A row with no definition repeats the previous one."""
    cells: list[RtfCell] = []
    for row in re.split(r"(?<!\\)\\row(?![a-z])", source):
        content, keyword, definition = row.rpartition(r"\trowd")
        if keyword:
            cells, left = [], margin + _read_control_word_points(definition, "trleft")
            pieces = re.split(r"\\cellx(-?\d{1,9})", definition)
            nested_fills = _find_cell_fills(content, colours) if r"\nestrow" in row else []
            for properties, twips in zip(pieces[::2], pieces[1::2], strict=False):
                right = margin + int(twips) / TWIPS_PER_POINT
                fill = next(iter(_find_cell_fills(properties, colours)), WHITE)
                cells.append(
                    RtfCell(HorizontalExtent(left, right), get_background_if_uniform(fill, nested_fills))
                )
                left = right
        yield cells


def parse_shapes(source: str, margin: float) -> Iterator[Shape]:
    for markup in re.split(r"(?<!\\)\\shp(?![a-z])", source)[1:]:
        header, properties = markup[:500], dict(reversed(_SHAPE_PROPERTY.findall(markup)))
        left, top = _read_control_word_points(header, "shpleft"), _read_control_word_points(header, "shptop")
        width = _read_control_word_points(header, "shpright", math.inf) - left
        height = _read_control_word_points(header, "shpbottom", math.inf) - top
        is_on_page = properties.get("posrelh", "1" if r"\shpbxpage" in header else "0") == "1"
        # An aligned shape ignores its offset.
        has_left = r"\shpleft" in header and properties.get("posh", "0") == "0"
        extent = HorizontalExtent.from_width(
            width, left + (0 if is_on_page else margin) if has_left else None
        )
        yield Shape(extent, top, height, _parse_shape_fill_luminance(properties))


def _parse_shape_fill_luminance(properties: dict[str, str]) -> tuple[float | None, ...]:
    if "pib" in properties or properties.get("fillType", "0") != "0":
        return (None,)
    if properties.get("fFilled") == "0":
        return ()
    blue_green_red = int(properties.get("fillColor") or 0xFFFFFF)
    return (compute_luminance(*(blue_green_red % 2**24).to_bytes(3, "little")),)


def _find_cell_fills(markup: str, colours: dict[int, float]) -> list[float]:
    return [colours.get(int(index), WHITE) for index in re.findall(r"\\clcbpat(\d{1,5})", markup)]


def _read_control_word_points(markup: str, control_word: str, default: float = 0) -> float:
    """Return the parameter of the first `control_word`, converted from twips to points."""
    match = re.search(rf"\\{control_word}(-?\d{{1,9}})", markup)
    return int(match[1]) / TWIPS_PER_POINT if match else default
