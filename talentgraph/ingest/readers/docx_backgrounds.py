"""Finds the shapes of a DOCX that can lie behind its text, from its margins and table grids."""

from collections.abc import Iterator
from functools import cached_property

from lxml.etree import _Element as Element

from talentgraph.ingest.readers.backgrounds import HorizontalExtent, Shape, estimate_text_height
from talentgraph.ingest.readers.docx_shapes import (
    DRAWING_NAMES,
    read_shape,
    read_text_area_extent,
    read_twips_as_points,
)
from talentgraph.ingest.readers.hidden_text import get_background_if_uniform, parse_luminance
from talentgraph.ingest.readers.office_xml import get_attribute, get_local_name

_DRAWING_TAGS = [f"{{*}}{name}" for name in DRAWING_NAMES]


class BackgroundFinder:
    def __init__(self, body: Element, margins: list[Element]) -> None:
        """`margins` are the headers and footers."""
        self._body, self._parts = body, [body, *margins]
        self._text_extent = read_text_area_extent(body)

    def find_fills_behind(self, text: Element) -> Iterator[float | None]:
        """Yield the fills of the shapes that can lie behind `text`, unless it is in a text box."""
        if _find_ancestor(text, "{*}txbxContent") is None:
            extent, offset = self._find_horizontal_extent(text), self._find_vertical_offset(text)
            for drawing, shape in self._shapes.items():
                if shape.is_behind_text and self._can_lie_behind(drawing, extent, offset):
                    yield from shape.fills

    def find_box_background(self, content: Element, background: float | None) -> float | None:
        """Return the luminance behind the text box `content`, given that of its anchor paragraph."""
        drawing = _find_ancestor(content, *_DRAWING_TAGS)
        if drawing is None:
            return None
        box = read_shape(drawing, self._text_extent)
        if box.fills:
            # In a group, any of the fills can be the one behind this box.
            return get_background_if_uniform(box.fills[0], box.fills)
        offset = self._find_vertical_offset(drawing)
        fills = [
            fill
            for candidate, shape in self._shapes.items()
            if self._can_lie_behind(candidate, box.extent, offset, box.max_anchor_distance)
            for fill in shape.fills
        ]
        return get_background_if_uniform(background, fills + self._shading_luminances)

    @cached_property
    def _shapes(self) -> dict[Element, Shape]:
        drawings = (drawing for part in self._parts for drawing in part.iter(*_DRAWING_TAGS))
        shapes = {
            drawing: read_shape(drawing, self._text_extent)
            for drawing in drawings
            if _find_ancestor(drawing, "{*}Fallback") is None
        }
        return {drawing: shape for drawing, shape in shapes.items() if shape.fills}

    @cached_property
    def _shading_luminances(self) -> list[float | None]:
        """The fills of cells and paragraphs, over any of which a text box can float."""
        colours = {get_attribute(shading, "fill") for part in self._parts for shading in part.iter("{*}shd")}
        return list(map(parse_luminance, colours - {"", "auto"}))

    @cached_property
    def _vertical_offsets(self) -> dict[Element, float]:
        """The estimated distance of each block from the start of the body. A table's rows are blocks."""
        offsets, offset = {}, 0.0
        has_columns = any(
            get_attribute(element, "num") not in ("", "1") for element in self._body.iter("{*}cols")
        )
        for block in () if has_columns else self._body.iter("{*}p", "{*}tr"):
            if _find_ancestor(block, "{*}tr", "{*}p") is None:
                offsets[block] = offset
                character_count = sum(len(element.text or "") for element in block.iterfind("{*}r/{*}t"))
                offset += estimate_text_height(1, character_count)
        return offsets

    def _find_vertical_offset(self, node: Element) -> float | None:
        """Return `None` for a node outside the body, such as one in a header."""
        return next(
            (
                self._vertical_offsets[element]
                for element in node.iterancestors()
                if element in self._vertical_offsets
            ),
            None,
        )

    def _can_lie_behind(
        self, drawing: Element, extent: HorizontalExtent, offset: float | None, slack: float = 0
    ) -> bool:
        distance = 0 if offset is None else abs(offset - (self._find_vertical_offset(drawing) or 0))
        return self._shapes[drawing].can_lie_behind(extent, distance - slack)

    def _find_horizontal_extent(self, text: Element) -> HorizontalExtent:
        """Return the horizontal range of the outermost table cell around `text`, or of its paragraph."""
        left, right = self._text_extent.left, self._text_extent.right
        ancestors = list(text.iterancestors("{*}p", "{*}tc", "{*}tbl"))
        if not ancestors or ancestors[0].find("{*}pPr/{*}framePr") is not None:
            return HorizontalExtent()
        if get_local_name(outermost := ancestors[-1]) == "p":
            indent = outermost.find("{*}pPr/{*}ind")
            left += read_twips_as_points(indent, "left") - read_twips_as_points(indent, "hanging")
            return HorizontalExtent(left, right - read_twips_as_points(indent, "right"))
        cell = ancestors[-2]
        cells = [*cell.itersiblings("{*}tc", preceding=True), cell]
        widths = [element.find("{*}tcPr/{*}tcW") for element in cells]
        is_positioned = any(
            outermost.find(f"{{*}}tblPr/{{*}}{name}") is not None for name in ("tblpPr", "jc")
        )
        if is_positioned or any(get_attribute(width, "type") != "dxa" for width in widths):
            return HorizontalExtent()
        end = (
            left
            + read_twips_as_points(outermost.find("{*}tblPr/{*}tblInd"), "w")
            + sum(read_twips_as_points(width, "w") for width in widths)
        )
        return HorizontalExtent(end - read_twips_as_points(widths[-1], "w"), end)


def _find_ancestor(node: Element, *tags: str) -> Element | None:
    return next(node.iterancestors(*tags), None)
