"""Detects invisible text, which is used for keyword stuffing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from tinycss2.color3 import RGBA, parse_color

MIN_FONT_POINTS = 4
MIN_CONTRAST = 24
"""A difference in luminance, which ranges from 0 to 255."""
WHITE = 255


@dataclass(frozen=True, slots=True)
class TextStyle:
    """Colours are luminances. One that is automatic or unknown is `None`, and never hides text."""

    is_displayed: bool = True
    font_points: float = 11
    foreground: float | None = None
    background: float | None = WHITE

    @property
    def is_visible(self) -> bool:
        lacks_contrast = (
            self.foreground is not None
            and self.background is not None
            and abs(self.foreground - self.background) < MIN_CONTRAST
        )
        return self.is_displayed and self.font_points >= MIN_FONT_POINTS and not lacks_contrast

    def is_visible_over(self, fills: Iterable[float | None]) -> bool:
        """Return whether the text can be visible, given the `fills` of the shapes that can lie behind it."""
        if self.is_visible or not replace(self, background=None).is_visible:
            return self.is_visible
        return get_background_if_uniform(self.background, fills) is None


def get_background_if_uniform(background: float | None, fills: Iterable[float | None]) -> float | None:
    """Return `background`, or `None` if any of the `fills` that can lie behind the text differs from it."""
    is_uniform = background is not None and all(
        fill is not None and abs(fill - background) < MIN_CONTRAST for fill in fills
    )
    return background if is_uniform else None


def compute_luminance(red: float, green: float, blue: float) -> float:
    return 0.3 * red + 0.59 * green + 0.11 * blue


def parse_luminance(colour: str) -> float | None:
    """Return the luminance of `RRGGBB` or of an opaque CSS colour, and otherwise `None`."""
    parsed = parse_color(f"#{colour}" if re.fullmatch("[0-9a-fA-F]{6}", colour) else colour)
    if not isinstance(parsed, RGBA) or parsed.alpha < 1:
        return None
    return compute_luminance(255 * parsed.red, 255 * parsed.green, 255 * parsed.blue)


def make_hidden_text_notes(texts: Iterable[str]) -> list[str]:
    word_count = sum(any(map(str.isalpha, word)) for word in " ".join(texts).split())
    return (
        [f"Left out {word_count} word{'s' * (word_count > 1)} of white, tiny or hidden text."]
        if word_count
        else []
    )
