"""Removes the escaping that scrapers and exports leave in text: backslashes, Markdown's and HTML's."""

import re

from talentgraph.text.lexicon import is_english_word

_MAX_ESCAPE_DEPTH = 3
_STRING_ESCAPE = re.compile(r"\\n(?![a-z])|\\n[^\\\n]+\\[nr]|\\u[\da-fA-F]{4}|\\x[\da-f]{2}")
# One "\n" before a lowercase letter can also be part of a Windows path, or a slash between two words.
_AMBIGUOUS_NEWLINE = re.compile(r"(?<!\S)(?![A-Za-z]:\\)[^\s\\]*\\(n[a-z]+)")
_HTML_ENTITY = re.compile(r"&#?\w{1,24};")
_CDATA_DELIMITER = re.compile(r"\A\s*<!\[CDATA\[|\]\]>\s*\Z")
_MARKDOWN_ESCAPE = re.compile(r"\\+([!-/:-@\[\]^_`{-~])")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{1,200})\](\(https?://[^\s()]{1,500}\))")
_CLOSING_TAG = re.compile(
    r"(?:<|&(?:amp;)*(?:lt|#0*60|#x0*3c);)"
    r"(?:br ?/?|li|/(?:p|li|div|[ou]l|h\d|[abi]|em|strong|span|font|table))[>&]",
    re.IGNORECASE,
)


def convert_html_if_present(text: str) -> str:
    """Convert `text` if it is HTML. A tag that prose only mentions, such as "<div>", does not make it so."""
    text = _CDATA_DELIMITER.sub("", text)
    if not _CLOSING_TAG.search(text):
        return text
    from talentgraph.ingest.html_text import markup_to_text

    return markup_to_text(text)


def unescape_text(text: str) -> str:
    r"""Convert a literal "\n", "C\#" and "&amp;" to the characters that they stand for."""
    for _ in range(_MAX_ESCAPE_DEPTH):
        if "\\" in text:
            text = _MARKDOWN_ESCAPE.sub(r"\1", decode_string_escapes(text))
        if _HTML_ENTITY.search(text):
            from ftfy.fixes import unescape_html  # It is slow to import.

            text = unescape_html(text)
    return _MARKDOWN_LINK.sub(r"\1 \2", text)


def decode_string_escapes(text: str) -> str:
    """Decode `text` if it was written as the content of a JSON or Python string."""
    if "\\" not in text:
        return text
    from ftfy.fixes import decode_escapes

    is_escaped = _STRING_ESCAPE.search(text) or not all(
        map(is_english_word, _AMBIGUOUS_NEWLINE.findall(text))
    )
    try:
        return decode_escapes(text) if is_escaped else text
    except UnicodeError:  # A backslash starts no escape, as in "C:\users".
        return re.sub(r"(?:\\r)?\\n", "\n", text)
