"""Decodes bytes to text, and reports the encoding that was assumed for a file that is not Unicode."""

import codecs
import math
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

import regex

from talentgraph.errors import InputError

if TYPE_CHECKING:
    from chardet import DetectionDict

_ASCII_WORD = regex.compile(rb"(?<!\S)[A-Za-z,.:]+\s")
_NON_ASCII_WORD = regex.compile(rb"(?<!\S)[!-~]*+[\x80-\xff]\S{0,1000}")
_GARBLED = regex.compile(
    r"""
    \p{Ll}[\p{Lu}--\p{ASCII}] | \p{L}[\p{Lu}--\p{ASCII}]\p{Ll} | [\p{Ll}--\p{ASCII}]\p{Lu}\p{Ll}  # JosŽ
    | \p{Latin}[\p{L}--[\p{Latin}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]]  # Josй
    | [[\p{S}\p{P}\p{No}]--[\p{ASCII}\p{Pd}\p{Quotation_Mark}•·…´¿¡°]]\p{Latin}  # £ukasz
    | \p{Latin}{3}[[\p{S}\p{No}]--[\p{ASCII}®©™°´€]]  # Pawe³
    | \p{L}[‘‚„‹›¿¡•]\p{L}  # Jo‹o
    | [\x80-\x9fƒ\ufffd]
    """,
    regex.VERBOSE | regex.VERSION1,
)
_SAMPLE_WORD_COUNT = 200


def require_known_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            "encoding_unknown",
            'The encoding "{encoding}" is unknown; give one such as windows-1252 or shift-jis.',
            encoding=encoding,
        ) from None


@dataclass(slots=True)
class TextDecoder:
    """Decodes one file. A Unicode file ignores `encoding`, so that a directory can mix both kinds."""

    encoding: str | None = None
    notes: list[str] = field(default_factory=list)

    def decode(self, data: bytes) -> str:
        detected = _detect_encoding(data)
        is_unicode = bool(detected) and codecs.lookup(str(detected)).name.startswith(("utf", "ascii"))
        encoding = detected if is_unicode else self.encoding or detected
        try:
            text = data.decode(encoding or "")
        except (LookupError, UnicodeError):
            raise InputError(
                "text_undecodable",
                "The file is not readable text in {encoding}; save it again as UTF-8, PDF or DOCX.",
                encoding=encoding or "any encoding",
            ) from None
        if not (is_unicode or self.encoding):
            self.notes = [
                f"It is not Unicode, so {encoding} was assumed; if letters look wrong, give its encoding."
            ]
        return text


def decode_text(data: bytes) -> str:
    return TextDecoder().decode(data)


def _detect_encoding(data: bytes) -> str | None:
    from chardet import EncodingEra, detect_all

    # ASCII words read alike in every code page, and would outweigh the name in an English CV.
    # The padding keeps the share of control characters, by which chardet recognizes a binary file.
    evidence = _ASCII_WORD.sub(b"", data, count=20_000).ljust(len(data))
    guesses = detect_all(
        evidence,
        ignore_threshold=True,
        # DOS and mainframe code pages would win by chance in a short text.
        encoding_era=EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC,
        max_bytes=len(data) or 1,
        prefer_superset=False,
    )
    matches = _NON_ASCII_WORD.finditer(evidence) if len(guesses) > 1 else ()
    words = [match[0][-2000:] for match in islice(matches, _SAMPLE_WORD_COUNT)]
    # UTF-8 pasted into a legacy file says nothing of its code page, and ftfy repairs it later.
    words = [word for word in words if "\ufffd" in word.decode(errors="replace")]
    return max(guesses, key=lambda guess: _score_encoding_guess(guess, words))["encoding"]


def _score_encoding_guess(guess: "DetectionDict", words: list[bytes]) -> float:
    """Returns the confidence of `guess`, lowered by the share of the non-ASCII `words` that it garbles."""
    score, encoding = guess["confidence"], guess["encoding"]
    if not (words and encoding):
        return score
    if encoding == "Windows-1252":
        # One or two distinct accents fit most code pages, so the commonest must win.
        score = 1.15 * score + 0.4 / len({byte for word in words for byte in word if byte > 127}) ** 5
    garbled_count = sum(bool(_GARBLED.search(word.decode(encoding, "replace"))) for word in words)
    return score * math.pow(0.001, garbled_count / len(words))
