"""Converts HTML to the text that a browser displays."""

import re
from html import unescape

from selectolax.lexbor import LexborHTMLParser, LexborNode

_INVISIBLE_SELECTOR = "head, script, style, template, noscript, svg, iframe, select, button, [hidden]"
_PARAGRAPH_TAGS = {
    "p",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "ul",
    "ol",
    "dl",
    "table",
    "blockquote",
    "pre",
    "hr",
}
_LINE_TAGS = {
    *("div", "li", "tr", "dt", "dd", "section", "article", "header", "footer", "aside", "nav", "main"),
    *("address", "figure", "figcaption", "caption", "form", "fieldset", "details", "summary", "center"),
}
_SPACE = re.compile(r"[ \t\r\n\f\xa0]+")
_ESCAPED_TAG = re.compile(r"&(amp;)*(lt|#0*60|#x0*3[cC]);(/[a-zA-Z]|(br|p|li)\b)")
_TAG_NAME = r"(?:p|div|br|li|ul|ol|h[1-6]|span|b|i|a|em|strong|table|section|font|u)\b"
_LEFT_BRACKET, _RIGHT_BRACKET = r"&(?:amp;)*(?:lt|#0*60|#x0*3c);", r"&(?:amp;)*(?:gt|#0*62|#x0*3e);"
_LAYOUT_TAG = re.compile(rf"</?{_TAG_NAME}[^<>]*>", re.I)
_ESCAPED_LAYOUT_TAG = re.compile(rf"{_LEFT_BRACKET}(/?{_TAG_NAME})[^<>]{{0,500}}?{_RIGHT_BRACKET}", re.I)


def markup_to_text(markup: str) -> str:
    """Return the text of `markup`, which is plain text, HTML, or HTML escaped up to three times."""
    for _ in range(3):
        if _ESCAPED_TAG.search(markup) and not _LAYOUT_TAG.search(markup):
            markup = unescape(markup)
    if not _LAYOUT_TAG.search(markup):
        return unescape(markup).strip()
    # An aggregator wraps an escaped ad in tags of its own.
    if len(_ESCAPED_TAG.findall(markup)) >= 2:
        markup = _ESCAPED_LAYOUT_TAG.sub(r"<\1>", markup)
    return html_to_text(markup)


def html_to_text(html: str) -> str:
    """Return the visible text, with each paragraph, heading and list item on its own line."""
    tree = LexborHTMLParser(html)
    for node in reversed(tree.css(_INVISIBLE_SELECTOR)):
        node.decompose()
    return _extract_text(tree.body) if tree.body else ""


def _extract_text(root: LexborNode) -> str:
    buffer = _TextBuffer()
    # An explicit stack, because pages can nest deeper than Python's recursion limit.
    stack: list[tuple[LexborNode | int, bool]] = [(root, False)]
    while stack:
        node, is_preformatted = stack.pop()
        if isinstance(node, int):
            buffer.end_line(node)
        elif node.tag == "-text":
            buffer.write_text(node.text_content or "", is_preformatted)
        elif node.tag == "br":
            buffer.newline_count = min(buffer.newline_count + 1, 2)
        else:
            newline_count = 2 if node.tag in _PARAGRAPH_TAGS else 1 if node.tag in _LINE_TAGS else 0
            buffer.end_line(newline_count)
            if node.tag == "li":
                buffer.prefix = "- "
            elif node.tag in ("td", "th"):
                buffer.gap = "\t"
            stack.append((newline_count, False))
            children = list(node.iter(include_text=True))
            stack.extend((child, is_preformatted or node.tag == "pre") for child in reversed(children))
    return "".join(buffer.parts)


class _TextBuffer:
    """Defers whitespace until text follows it, so that empty elements produce no output."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.newline_count = 0
        self.gap = self.prefix = ""

    def end_line(self, newline_count: int) -> None:
        if not self.prefix:
            self.newline_count = max(self.newline_count, newline_count)

    def write_text(self, text: str, is_preformatted: bool) -> None:
        text = text if is_preformatted else _SPACE.sub(" ", text)
        if text.startswith(" "):
            self.gap = self.gap or " "
        if words := text.strip(" \n"):
            separator = "\n" * self.newline_count or self.gap
            self.parts.append((separator if self.parts else "") + self.prefix + words)
            self.newline_count, self.prefix = 0, ""
            self.gap = " " if text.endswith(" ") else ""
