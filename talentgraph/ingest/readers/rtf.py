"""Rich Text Format. striprtf drops headers and text boxes and keeps hidden text, so these are split first."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from striprtf.striprtf import rtf_to_text

from talentgraph.ingest.readers import ExtractedText, make_damaged_file_error, rtf_layout
from talentgraph.ingest.readers.backgrounds import (
    OPAQUE_BOX,
    HorizontalExtent,
    PageModel,
    TextPosition,
    estimate_text_height,
)
from talentgraph.ingest.readers.hidden_text import WHITE, TextStyle, make_hidden_text_notes
from talentgraph.ingest.readers.links import format_hidden_mailto_address
from talentgraph.ingest.readers.office_xml import add_header_and_footer

_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|[{}]|\\'..|\\.|[^\\{}]+", re.DOTALL)
_LINK_FIELD = re.compile(r'HYPERLINK ("mailto:[^"]{1,200}").{0,500}?\\fldrslt([^}]{0,500})', re.DOTALL)
_BACKGROUND_WORDS = ("highlight", "cb", "chcbpat", "cbpat")
_TABLE_MARKS = {"cell": r"\tab ", "row": r"\par "}
_HEADER_OR_FOOTER = re.compile("(header|footer)[lrf]?")
_SKIPPED_GROUPS = ("stylesheet", "info", "pict", "fldinst", "sp", "shprslt")
_STREAMS = ("body", "header", "footer", "hidden")


class _Token(NamedTuple):
    markup: str
    stream: str
    placement: tuple[TextStyle, TextPosition] | None = None
    """`None` for markup that prints no text."""


class _GroupState(NamedTuple):
    """What a closing brace restores."""

    style: TextStyle = TextStyle()
    stream: str = "body"
    """Empty in a group that is skipped."""
    box: TextPosition | None = None
    """The position of the text box, header or footer, if the group is outside the body's flow."""
    background: float | None = WHITE


def read_rtf(data: bytes) -> ExtractedText:
    source = data.decode("latin-1").replace(r"\*\shpinst", r"\shpinst")
    source = _LINK_FIELD.sub(
        lambda field: field[0] + format_hidden_mailto_address(field[2], field[1]), source
    )
    page = PageModel(has_columns=bool(re.search(r"\\cols[2-9]", source)))
    streams: dict[str, list[str]] = {name: [] for name in _STREAMS}
    # A shape can be anchored after the text that it is behind, so all tokens are read first.
    for markup, stream, placement in list(_RtfTokenizer(source, page).read_tokens()):
        streams["hidden" if placement and not page.is_visible(*placement) else stream].append(markup)
    code_page = re.search(r"\\ansicpg(\d+)", source)
    body, header, footer, hidden_text = (
        _convert_to_text("".join(streams[name]), f"cp{code_page[1]}" if code_page else "cp1252")
        for name in _STREAMS
    )
    text = add_header_and_footer(header.split("\n"), body, footer.split("\n"))
    return ExtractedText(text, make_hidden_text_notes([hidden_text]))


def _convert_to_text(source: str, encoding: str) -> str:
    text = rtf_to_text(source, encoding, errors="replace")
    # A character outside the Basic Multilingual Plane is written as a surrogate pair.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


class _RtfTokenizer:
    """Assigns each token its stream, style and position, and fills the page model."""

    def __init__(self, source: str, page: PageModel) -> None:
        self._source, self._page = source, page
        self._colours = rtf_layout.parse_colour_table(source)
        self._text_extent = rtf_layout.parse_text_area_extent(source)
        self._shapes = rtf_layout.parse_shapes(source, self._text_extent.left)
        self._rows = rtf_layout.parse_table_rows(source, self._text_extent.left, self._colours)
        self._cells = next(self._rows)
        self._is_in_table = False
        self._offset = self._row_top = self._row_bottom = 0.0

    def read_tokens(self) -> Iterator[_Token]:
        state, stack = _GroupState(), []
        for match in _TOKEN.finditer(self._source):
            text, word = match[0], match[1]
            self._update_vertical_offset(word, state)
            if text in "{}":
                if text == "{":
                    stack.append(state)
                elif stack:
                    state = stack.pop()
                yield from (_Token(text, stream) for stream in _STREAMS)
            elif text == r"\*" or word in _SKIPPED_GROUPS:
                state = state._replace(stream="")
            elif word and state.stream and (margin := _HEADER_OR_FOOTER.fullmatch(word)):
                state = state._replace(stream=margin[1], box=TextPosition(HorizontalExtent()))
            elif word == "shp":
                state = self._enter_shape(state)
            elif state.stream and word not in ("shpinst", "shptxt"):
                state = state._replace(style=self._apply_control_word(state, word, int(match[2] or 1)))
                # Each control word gets a closing space, because the next token can go to another stream.
                markup = _TABLE_MARKS.get(word, f"{text.rstrip()} ") if word else text
                placement = self._record_text_position(text, state) if word in (None, "u") else None
                yield _Token(markup, state.stream, placement)
        if stack:
            raise make_damaged_file_error()

    def _update_vertical_offset(self, word: str | None, state: _GroupState) -> None:
        if word in ("trowd", "intbl") and not self._is_in_table:
            self._is_in_table, self._row_top = True, self._offset
        if word in ("par", "cell") and state.stream and not state.box:
            self._offset += estimate_text_height(paragraph_count=1)
            self._row_bottom = max(self._row_bottom, self._offset)
        if word == "cell":
            self._cells, self._offset = self._cells[1:], self._row_top
        elif word == "row":
            self._cells, self._offset, self._is_in_table = next(self._rows, []), self._row_bottom, False

    def _enter_shape(self, state: _GroupState) -> _GroupState:
        if (shape := next(self._shapes, None)) is None:
            return state
        self._page.add_background_shape(shape, self._offset)
        if not shape.fills:
            return state._replace(box=TextPosition(shape.extent, self._offset + shape.top))
        style = replace(state.style, background=shape.fills[0])
        return state._replace(style=style, box=OPAQUE_BOX, background=style.background)

    def _record_text_position(self, text: str, state: _GroupState) -> tuple[TextStyle, TextPosition]:
        style, column = state.style, self._text_extent
        if self._is_in_table and self._cells:
            column, cell_background = self._cells[0]
            style = replace(style, background=cell_background) if style.background == WHITE else style
        position = state.box or TextPosition(column, self._offset)
        self._page.record_dark_text(text, style, position)
        return style, position

    def _apply_control_word(self, state: _GroupState, word: str | None, number: int) -> TextStyle:
        style = state.style
        match word:
            case "plain":
                return TextStyle(background=style.background)
            case "pard":
                return replace(style, background=state.background)
            case "v" | "deleted":
                return replace(style, is_displayed=not number)
            case "fs":
                return replace(style, font_points=number / 2)
            case "cf":
                return replace(style, foreground=self._colours.get(number))
            case _ if word in _BACKGROUND_WORDS:
                return replace(style, background=self._colours.get(number, state.background))
        return style
