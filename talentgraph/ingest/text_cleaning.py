"""Normalizes characters, and rejoins hyphenated and letter-spaced words."""

import re
import unicodedata
from functools import partial

from talentgraph.text.lexicon import is_english_word

_REPLACEMENTS = {
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\u2010\u2011\uf02d", "-"),
    **dict.fromkeys("\uf076\uf0a7\uf0b7\uf0d8\uf0fc", "•"),  # Word's bullets, in Symbol and Wingdings.
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
}
_INVISIBLE_CHARACTERS = (
    "\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ud800-\uf8ff\ufeff\ufffe\uffff"
)
_TAG_CHARACTERS = "\U000e0000-\U000e007f"
_ANSI_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# Emoji and some scripts need their joiners. Beside a Latin letter, one only hides a word.
_REDUNDANT_JOINER = re.compile(
    r"[\u200c\u200d](?:(?<![^\0-\u024f].)[\u200c\u200d]*|[\u200c\u200d]*(?![^\0-\u024f]))"
)
_REPLACEABLE = re.compile(f"[{_INVISIBLE_CHARACTERS}{_TAG_CHARACTERS}{''.join(_REPLACEMENTS)}]")
# Matches bounded chunks, because normalizing a long run of combining marks takes quadratic time.
_COMPOSABLE = re.compile(r".?[^\0-\x7f]{1,500}")

_LETTER = r"[^\W\d_]"
# A soft hyphen belongs inside a word. Some fonts map the dash of "2014-2021" to it.
_SOFT_HYPHEN_AS_DASH = re.compile(rf"(?<!{_LETTER})\xad(?![a-z])|(?<=\d)\xad|(?<=[a-z])\xad(?=[A-Z\d ])")
_LINE_END_HYPHEN = re.compile(rf"-(?<={_LETTER}-) *\n *({_LETTER}+)")
_LAST_WORD = re.compile(rf"{_LETTER}+$")
_LETTER_SPACED_HINT = re.compile(r" \w \w ")
_LETTER_SPACED = re.compile(rf"(?<!\S){_LETTER}(?: {{1,4}}{_LETTER}){{3,}}(?![^\s:])")

# Wrong code pages that ftfy neither repairs nor detects: Cyrillic as "Èâàí", Polish or Czech as "£ukasz".
_GARBLED = re.compile(r"[À-ÖØ-öø-ÿ]{4}|[£¯][a-z]{3}|[a-z]{3}[³¹]|[a-z][¿¹³][a-z]|ø[íá]|áø")
# These two skip the slow checks for text whose only non-ASCII characters are single punctuation marks.
_LATIN_1_CHARACTER = re.compile(r"[£-ÿ]")
_POSSIBLE_MOJIBAKE = re.compile(r"[^\0-\x7f](?:[^\0-\x7f]|(?<![‘’“”–—•]))")


def make_garbled_text_notes(text: str) -> list[str]:
    """Return a note if `text` looks wrongly decoded. A few non-ASCII letters cannot identify a code page."""
    if not _LATIN_1_CHARACTER.search(text) or not (match := _GARBLED.search(text)):
        return []
    word = next(
        word for word in text[max(0, match.start() - 20) : match.end() + 20].split() if match[0] in word
    )
    return [f'Some letters look garbled, as in "{word}"; save the original as UTF-8 and load it again.']


def clean_text(text: str) -> str:
    """Normalize spaces and line ends, drop invisible and unstorable characters, and rejoin split words."""
    text = _ANSI_COLOUR_CODE.sub("", text).replace("\r\n", "\n")
    if "\xad" in text:
        text = _SOFT_HYPHEN_AS_DASH.sub("-", text).replace("\xad\n", "")
    text = _REPLACEABLE.sub(lambda match: _REPLACEMENTS.get(match[0], ""), text)
    text = _REDUNDANT_JOINER.sub("", text)
    if not unicodedata.is_normalized("NFC", text):
        text = _COMPOSABLE.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
    if _LETTER_SPACED_HINT.search(text):
        text = _LETTER_SPACED.sub(lambda match: _remove_letter_spacing(match[0]), text)
    return _LINE_END_HYPHEN.sub(partial(_dehyphenate_match, is_uppercase=text.isupper()), text)


def fix_mojibake(text: str) -> str:
    """Repair UTF-8 that was decoded with a single-byte code page, as in "JosÃ©"."""
    if not _POSSIBLE_MOJIBAKE.search(text):
        return text
    from ftfy import fix_encoding  # It is slow to import.

    return "\n".join(
        fix_encoding(line) if _POSSIBLE_MOJIBAKE.search(line) else line for line in text.split("\n")
    )


def normalize_whitespace(text: str) -> str:
    """Strip each line, and collapse consecutive blank lines."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in text.splitlines())).strip()


def is_typesetting_hyphen(start: str, end: str) -> bool:
    """Return whether a line-end hyphen comes from typesetting ("man-agement") and is not part of the word."""
    if end[0].isupper() and not (start + end).isupper():
        return False
    return is_english_word(start + end) or not (is_english_word(end) and len(end) > 3)


def _dehyphenate_match(match: re.Match[str], is_uppercase: bool) -> str:
    start = _LAST_WORD.search(match.string, max(0, match.start() - 40), match.start())
    end = match[1]
    # "pre- and post-operative" has a suspended hyphen.
    if start and (is_uppercase or end.islower()) and end.lower() not in ("and", "or"):
        return end if is_typesetting_hyphen(start[0], end) else f"-{end}"
    return match[0]


def _remove_letter_spacing(letters: str) -> str:
    words = [group.replace(" ", "") for group in re.split(" {2,}", letters)]
    if len(words) == 1 and not is_english_word(word := words[0]):
        splits = ([word[:index], word[index:]] for index in range(3, min(len(word) - 2, 20)))
        words = next((pair for pair in splits if all(map(is_english_word, pair))), words)
    joined = "".join(words)
    # Licence classes and grades ("A B C E") are lists of letters.
    is_list = list(joined) == sorted(joined) or (len(joined) < 6 and not is_english_word(joined))
    return letters if is_list or max(map(len, words)) < 3 else " ".join(words)
