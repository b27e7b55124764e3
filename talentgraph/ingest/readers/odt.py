"""OpenDocument text: the body with its tables and frames, and each header and footer once."""

import io
import math
import re
import zipfile
from dataclasses import replace
from itertools import accumulate, pairwise, zip_longest

from lxml.etree import _Element as Element

from talentgraph.ingest.readers import ExtractedText, make_encrypted_file_error
from talentgraph.ingest.readers.backgrounds import (
    OPAQUE_BOX,
    HorizontalExtent,
    PageModel,
    Shape,
    TextPosition,
    estimate_text_height,
)
from talentgraph.ingest.readers.hidden_text import TextStyle, make_hidden_text_notes, parse_luminance
from talentgraph.ingest.readers.links import format_hidden_mailto_address
from talentgraph.ingest.readers.office_xml import (
    add_header_and_footer,
    get_attribute,
    get_local_name,
    parse_xml_part,
    resolve_style_chain,
)
from talentgraph.ingest.readers.table_text import table_to_text

_SKIPPED_TAGS = {"annotation", "tracked-changes", "note-citation", "binary-data", "desc", "title", "forms"}
_CHARACTER_TAGS = {"tab": "\t", "line-break": "\n"}
_POINTS_PER_UNIT = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_A4_WIDTH_POINTS, _A4_HEIGHT_POINTS = 595, 842
_MAX_TABLE_COLUMNS = 64


def read_odt(data: bytes) -> ExtractedText:
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        if b"encryption-data" in package.read("META-INF/manifest.xml"):
            raise make_encrypted_file_error()
        content = parse_xml_part(package, "content.xml")
        common = [parse_xml_part(package, name) for name in package.namelist() if name == "styles.xml"]
    columns = (element for part in (*common, content) for element in part.iter("{*}columns"))
    page = PageModel(any(get_attribute(element, "column-count") not in ("", "0", "1") for element in columns))
    # A shape can be anchored after the text that it is behind, so a first pass fills the page model.
    _read_parts(content, common, page)
    return _read_parts(content, common, page)


def _read_parts(content: Element, common: list[Element], page: PageModel) -> ExtractedText:
    reader, margin_reader = _OdtReader([*common, content], page), _OdtReader(common, page)
    header_lines, footer_lines = (
        [
            line.strip()
            for part in common
            for margin in part.iter(f"{{*}}{name}-first", f"{{*}}{name}")
            for line in margin_reader.read_text_at(margin, TextPosition(HorizontalExtent())).split("\n")
        ]
        for name in ("header", "footer")
    )
    text = "".join(
        reader.read_text_at(body, TextPosition(reader.text_extent)) for body in content.iter("{*}body")
    )
    notes = make_hidden_text_notes(reader.hidden_texts + margin_reader.hidden_texts)
    return ExtractedText(add_header_and_footer(header_lines, text, footer_lines), notes)


class _OdtReader:
    def __init__(self, parts: list[Element], page: PageModel) -> None:
        self._styles = {get_attribute(node, "name"): node for part in parts for node in part.iter("{*}style")}
        layout = next((node for part in parts for node in part.iter("{*}page-layout-properties")), None)
        left, right, width = (
            _parse_length_as_points(get_attribute(layout, name))
            for name in ("margin-left", "margin-right", "page-width")
        )
        self.text_extent = HorizontalExtent(left, (width or _A4_WIDTH_POINTS) - right)
        self.hidden_texts: list[str] = []
        self._page = page
        self._column, self._offset = self.text_extent, 0.0

    def read_text_at(self, element: Element, position: TextPosition, style: TextStyle | None = None) -> str:
        """Read `element` as a flow of text that starts at `position`."""
        self._column, self._offset = position
        return self._read_children(element, style or TextStyle())

    def _read_children(self, parent: Element, style: TextStyle) -> str:
        style = self._apply_style(style, parent)
        pieces = [self._read_visible_text(parent.text or "", style)]
        for child in parent:
            pieces += [self._read_node(child, style), self._read_visible_text(child.tail or "", style)]
        return "".join(pieces)

    def _read_node(self, node: Element, style: TextStyle) -> str:
        match get_local_name(node):
            case name if name in _SKIPPED_TAGS:
                return ""
            case name if name in _CHARACTER_TAGS:
                return _CHARACTER_TAGS[name]
            case "a":
                label = self._read_children(node, style)
                return label + format_hidden_mailto_address(label, get_attribute(node, "href"))
            case "s":
                return "  " if get_attribute(node, "c") else " "
            case "p" | "h":
                text = self._read_children(node, style)
                self._offset += estimate_text_height(1, len(node.text or ""))
                return f"{text}\n"
            case "list-item":
                text = self._read_children(node, style).lstrip()
                return text if not text or text.startswith("•") else f"• {text}"
            case "frame" | "custom-shape" | "rect":
                return self._read_shape_text(node, style)
            case "table":
                return self._read_table(node, self._apply_style(style, node))
        return self._read_children(node, style)

    def _read_visible_text(self, text: str, style: TextStyle) -> str:
        position = TextPosition(self._column, self._offset)
        self._page.record_dark_text(text, style, position)
        if text and not self._page.is_visible(style, position):
            self.hidden_texts.append(text)
            return " "
        return text.replace("\n", " ")

    def _read_table(self, table: Element, style: TextStyle) -> str:
        outer_column, columns, rows = self._column, self._compute_column_extents(table), []
        for row in table.iter("{*}table-row"):
            if next(row.iterancestors("{*}table")) is table:
                top = bottom = self._offset
                texts = []
                cells = row.iterchildren("{*}table-cell", "{*}covered-table-cell")
                for cell, column in zip_longest(cells, columns):
                    if cell is not None and get_local_name(cell) == "table-cell":
                        texts.append(
                            self.read_text_at(cell, TextPosition(column or outer_column, top), style)
                        )
                        bottom = max(bottom, self._offset)
                rows.append(texts)
                self._column, self._offset = outer_column, bottom
        return table_to_text(rows)

    def _compute_column_extents(self, table: Element) -> list[HorizontalExtent]:
        """Return the extent of each column, or [] if a width is not stated."""
        widths = [
            _parse_length_as_points(
                self._read_style_properties(column, "table-column").get("column-width", "")
            )
            for column in table.iterfind("{*}table-column")
            for _ in range(
                min(int(get_attribute(column, "number-columns-repeated") or 1), _MAX_TABLE_COLUMNS)
            )
        ]
        indent = _parse_length_as_points(self._read_style_properties(table, "table").get("margin-left", ""))
        edges = accumulate(widths, initial=self._column.left + indent)
        return [HorizontalExtent(*pair) for pair in pairwise(edges)] if all(widths) else []

    def _read_shape_text(self, node: Element, style: TextStyle) -> str:
        shape, anchor = self._parse_shape(node), TextPosition(self._column, self._offset)
        self._page.add_background_shape(shape, anchor.offset)
        position = OPAQUE_BOX if shape.fills else TextPosition(shape.extent, anchor.offset + shape.top)
        background = shape.fills[0] if shape.fills else style.background
        text = self.read_text_at(node, position, TextStyle(background=background))
        self._column, self._offset = anchor
        is_picture = get_local_name(node) == "frame" and node.find("{*}text-box") is None
        return text if is_picture else f"\n{text}"

    def _parse_shape(self, node: Element) -> Shape:
        properties, is_frame = self._read_style_properties(node, "graphic"), get_local_name(node) == "frame"
        x, y, width, height = (
            _parse_length_as_points(get_attribute(node, name)) for name in ("x", "y", "width", "height")
        )
        is_on_page = get_attribute(node, "anchor-type") == "page"
        origins = {"page": 0, "page-content": self.text_extent.left, "paragraph": self._column.left}
        origin = origins.get(properties.get("horizontal-rel", "page" if is_on_page else "paragraph"))
        has_x = get_attribute(node, "x") and properties.get("horizontal-pos", "from-left") == "from-left"
        left = origin + x if has_x and origin is not None and math.isfinite(origin) else None
        y += (int(get_attribute(node, "anchor-page-number") or 1) - 1) * _A4_HEIGHT_POINTS
        extent = HorizontalExtent.from_width(width or math.inf, left)
        is_behind_text = not is_frame or properties.get("run-through") == "background"
        return Shape(
            extent, y, height or math.inf, _parse_shape_fill_luminance(node, properties), is_behind_text
        )

    def _read_style_properties(self, element: Element, family: str) -> dict[str, str]:
        return {
            str(name).rpartition("}")[2]: str(value)
            for definition in self._find_style_chain(element)
            for properties in definition.iterfind(f"{{*}}{family}-properties")
            for name, value in properties.items()
        }

    def _find_style_chain(self, element: Element) -> list[Element]:
        name = get_attribute(element, "style-name")
        return resolve_style_chain(self._styles, name, lambda node: get_attribute(node, "parent-style-name"))

    def _apply_style(self, style: TextStyle, element: Element) -> TextStyle:
        for properties in (child for definition in self._find_style_chain(element) for child in definition):
            if get_local_name(properties) == "graphic-properties":
                continue
            if (size := get_attribute(properties, "font-size")).endswith("pt"):
                style = replace(style, font_points=float(size[:-2]))
            if colour := get_attribute(properties, "color"):
                style = replace(style, foreground=parse_luminance(colour))
            if (colour := get_attribute(properties, "background-color")).startswith("#"):
                style = replace(style, background=parse_luminance(colour))
            if get_attribute(properties, "display") == "none":
                style = replace(style, is_displayed=False)
        return style


def _parse_shape_fill_luminance(shape: Element, properties: dict[str, str]) -> tuple[float | None, ...]:
    """Return the luminance of the fill of `shape`, or () if it is transparent."""
    fill, colour = properties.get("fill"), properties.get("background-color", "")
    if shape.find("{*}image") is not None or fill not in (None, "none", "solid"):
        return (None,)
    if fill == "solid" or (fill is None and get_local_name(shape) != "frame"):
        return (parse_luminance(properties.get("fill-color", "")),)
    return (parse_luminance(colour),) if fill is None and colour.startswith("#") else ()


def _parse_length_as_points(length: str) -> float:
    """Return `length` in points, or 0 if it is absent or relative."""
    match = re.fullmatch(r"(-?\d*\.?\d+)(pt|in|cm|mm)", length)
    return float(match[1]) * _POINTS_PER_UNIT[match[2]] if match else 0
