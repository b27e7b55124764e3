"""Estimates which shapes lie behind text, in formats that store no page layout. Lengths are in points.

Vertical distances are underestimated on purpose, so that an error in them never drops visible text.
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from talentgraph.ingest.readers.hidden_text import WHITE, TextStyle

TWIPS_PER_POINT = 20
MIN_BACKGROUND_POINTS = 8
"""A shape that is narrower or lower than this, such as a rule, is no background for text."""

_MIN_PARAGRAPH_HEIGHT, _MIN_CHARACTER_HEIGHT = 8, 0.05
# A shape of this height is a sidebar or a page background, which any paragraph can be on.
_MIN_SIDEBAR_HEIGHT = 400
_MID_GREY = WHITE / 2
_WORD = re.compile(r"[^\W\d_]{3}")  # Bullets and list numbers often keep the default colour.


@dataclass(frozen=True, slots=True)
class HorizontalExtent:
    """A horizontal range, measured from the left edge of the page."""

    left: float = -math.inf
    right: float = math.inf

    def overlaps(self, other: "HorizontalExtent") -> bool:
        return min(self.right, other.right) - max(self.left, other.left) >= MIN_BACKGROUND_POINTS

    @classmethod
    def from_width(cls, width: float, left: float | None = None) -> "HorizontalExtent":
        """With `left` unknown, a shape can be anywhere, unless it is too narrow to be a background."""
        if left is None and width >= MIN_BACKGROUND_POINTS:
            return cls()
        return cls(left or 0, (left or 0) + width)


@dataclass(frozen=True, slots=True)
class Shape:
    extent: HorizontalExtent
    top: float
    """The distance from its anchor paragraph to its top edge."""
    height: float
    fills: tuple[float | None, ...]
    """The luminance of each filled part; `None` for a picture, a gradient or a colour of the theme."""
    is_behind_text: bool = True

    @property
    def max_anchor_distance(self) -> float:
        """The largest vertical distance from its anchor paragraph that the shape can cover."""
        return abs(self.top) + self.height

    def can_lie_behind(self, extent: HorizontalExtent, anchor_distance: float) -> bool:
        is_near = anchor_distance <= self.max_anchor_distance or self.height >= _MIN_SIDEBAR_HEIGHT
        return is_near and self.height >= MIN_BACKGROUND_POINTS and self.extent.overlaps(extent)


class TextPosition(NamedTuple):
    column: HorizontalExtent
    offset: float = 0
    """The estimated distance of its paragraph from the start of the body."""


OPAQUE_BOX = TextPosition(HorizontalExtent(0, 0))
"""The position of text in a filled text box, which no other shape shows through."""


def estimate_text_height(paragraph_count: int, character_count: int = 0) -> float:
    return paragraph_count * _MIN_PARAGRAPH_HEIGHT + character_count * _MIN_CHARACTER_HEIGHT


class PageModel:
    """The positions of a document's shapes and dark text, which decide where white text is visible."""

    def __init__(self, has_columns: bool) -> None:
        """`has_columns` means that the body flows in several columns, so its order shows no position."""
        self._has_columns = has_columns
        self._shapes: set[tuple[float, Shape]] = set()
        self._dark_text_offsets: dict[HorizontalExtent, set[float]] = defaultdict(set)

    def add_background_shape(self, shape: Shape, anchor_offset: float) -> None:
        if shape.fills and shape.is_behind_text:
            self._shapes.add((anchor_offset, shape))

    def record_dark_text(self, text: str, style: TextStyle, position: TextPosition) -> None:
        is_dark = style.background == WHITE and (style.foreground or 0) < _MID_GREY
        if is_dark and style.is_visible and _WORD.search(text) and not self._has_columns:
            self._dark_text_offsets[position.column].add(position.offset)

    def is_visible(self, style: TextStyle, position: TextPosition) -> bool:
        return style.is_visible_over(
            fill
            for anchor_offset, shape in self._shapes
            if shape.can_lie_behind(position.column, abs(position.offset - anchor_offset))
            and not self._has_dark_text_since_anchor(position, shape, anchor_offset)
            for fill in shape.fills
        )

    def _has_dark_text_since_anchor(self, position: TextPosition, shape: Shape, anchor_offset: float) -> bool:
        """Dark text is illegible on a dark shape, so a shape ends before the next dark text in a column."""
        if all(fill is not None and fill > _MID_GREY for fill in shape.fills):
            return False
        offsets = self._dark_text_offsets[position.column]
        if position.offset >= anchor_offset:
            return any(anchor_offset + abs(shape.top) < offset < position.offset for offset in offsets)
        # A shape that is positioned on the page can be above its anchor, as a banner is.
        is_at_top = not any(0 < offset < position.offset for offset in offsets)
        return not is_at_top and any(position.offset < offset < anchor_offset for offset in offsets)
