"""The noise of pasted, PDF and OCR text, which leaves the labels as they are."""

import random
import re
from collections.abc import Sequence

from scripts.train_structure.corpus import Segment
from scripts.train_structure.sampling import TextSampler

_BULLET = re.compile(r"(?<=\n) ?[•*-] ")
_OCR_CONFUSIONS = dict(
    zip("lIoOeimtcSB", ["I", "l", "0", "0", "c", "l", "rn", "f", "e", "5", "8"], strict=True)
)


def add_noise(segments: Sequence[Segment], sampler: TextSampler) -> Sequence[Segment]:
    if sampler.is_drawn(0.12):
        segments = _wrap_lines(segments, sampler.rng.randint(35, 110))
    bullet = sampler.choose("|• |- |* |e |« |o |▪ |+ ")
    for probability, transform in (
        (0.85, lambda text: re.sub(r"[ \t]*\n[ \t]*", "\n", text)),
        (0.45, lambda text: re.sub(r"\n\n+", "\n", text)),
        (0.03, lambda text: text.replace("\n", "\n\n")),
        (0.2, lambda text: re.sub(r"\t+", " ", text)),
        (0.05, lambda text: text.replace("\t", "\n")),
        (0.3, lambda text: _BULLET.sub(bullet, text)),
        (0.01, lambda text: text.replace("\n", " ")),
        (0.015, str.upper),
        (0.015, str.lower),
        (0.08, lambda text: _add_ocr_errors(text, sampler.rng)),
    ):
        if sampler.is_drawn(probability):
            segments = [segment._replace(text=transform(segment.text)) for segment in segments]
    return segments


def _add_ocr_errors(text: str, rng: random.Random) -> str:
    return "".join(
        _OCR_CONFUSIONS.get(character, character) if rng.random() < 0.015 else character for character in text
    )


def _wrap_lines(segments: Sequence[Segment], width: int) -> list[Segment]:
    wrapped, column = [], 0
    for segment in segments:
        characters = list(segment.text)
        for index, character in enumerate(characters):
            if character == "\n" or (character == " " and column >= width):
                characters[index], column = "\n", 0
            column += 1
        wrapped.append(segment._replace(text="".join(characters)))
    return wrapped
