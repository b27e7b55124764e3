"""A saved web page, without its menus or the text that its own styles hide."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser, SelectolaxError
from tinycss2.ast import Declaration, DimensionToken, Node, NumberToken, PercentageToken, QualifiedRule
from tinycss2.color3 import RGBA, parse_color
from tinycss2.parser import parse_blocks_contents, parse_stylesheet
from tinycss2.serializer import serialize

from talentgraph.ingest.decoding import decode_text
from talentgraph.ingest.html_text import html_to_text
from talentgraph.ingest.readers import ExtractedText
from talentgraph.ingest.readers.hidden_text import WHITE, TextStyle, make_hidden_text_notes, parse_luminance
from talentgraph.ingest.readers.links import format_hidden_mailto_address

_POINTS_PER_UNIT = {"px": 0.75, "pt": 1, "em": 12, "rem": 12}
_MIN_OPACITY = 0.1
_LEGACY_ATTRIBUTES = {"color": "color", "bgcolor": "background"}


def read_webpage(data: bytes) -> ExtractedText:
    return read_html(decode_text(data))


def read_html(html: str) -> ExtractedText:
    tree = LexborHTMLParser(html)
    declarations_by_node = _collect_declarations_by_node(tree)
    # A style sheet that was not saved with the page may paint any background.
    page_style = TextStyle(
        background=None if tree.css_first("link[rel=stylesheet]:not([href*=font])") else WHITE
    )
    tree.strip_tags(["nav", "script", "style"], recursive=True)
    for link in tree.css("a[href]"):
        if address := format_hidden_mailto_address(link.text(), link.attributes["href"] or ""):
            link.insert_child(address)
    hidden_nodes = []
    stack = [(tree.body, page_style)] if tree.body else []
    while stack:
        node, style = stack.pop()
        if node.tag == "-text":
            if not style.is_visible and (node.text_content or "").strip():
                hidden_nodes.append(node)
        elif node.is_element_node:
            attributes = node.attributes
            legacy = ";".join(
                f"{name}:{attributes[key]}" for key, name in _LEGACY_ATTRIBUTES.items() if attributes.get(key)
            )
            inline = _parse_declarations(attributes.get("style") or "")
            declarations = [*_parse_declarations(legacy), *declarations_by_node[node.mem_id], *inline]
            for declaration in sorted(declarations, key=lambda item: item.important):
                style = _apply_declaration(style, declaration)
            stack.extend((child, style) for child in node.iter(include_text=True))
    notes = make_hidden_text_notes(node.text_content or "" for node in hidden_nodes)
    for node in hidden_nodes:
        node.replace_with(" ")
    return ExtractedText(html_to_text(tree.html or ""), notes)


def _collect_declarations_by_node(tree: LexborHTMLParser) -> dict[int, list[Declaration]]:
    """Return the declarations that the page's style sheets give each element, in the order written."""
    declarations_by_node: dict[int, list[Declaration]] = defaultdict(list)
    for sheet in tree.css("style"):
        for rule in parse_stylesheet(sheet.text()):
            if isinstance(rule, QualifiedRule) and ":" not in (selector := serialize(rule.prelude)):
                declarations = _parse_declarations(rule.content)
                with suppress(SelectolaxError):
                    for node in tree.css(selector.strip()):
                        declarations_by_node[node.mem_id] += declarations
    return declarations_by_node


def _parse_declarations(block: str | Iterable[Node]) -> list[Declaration]:
    return [item for item in parse_blocks_contents(block) if isinstance(item, Declaration)]


def _apply_declaration(style: TextStyle, declaration: Declaration) -> TextStyle:
    tokens = [token for token in declaration.value if token.type not in ("whitespace", "comment")]
    value = serialize(tokens).lower()
    colour = parse_color(value)
    alpha = colour.alpha if isinstance(colour, RGBA) else 1
    match declaration.lower_name, value:
        case (_, "" | "inherit") | ("background" | "background-color" | "background-image", "none"):
            return style
        case ("display", "none") | ("visibility", "hidden"):
            return replace(style, is_displayed=False)
        case "opacity", _ if isinstance(tokens[0], NumberToken) and tokens[0].value < _MIN_OPACITY:
            return replace(style, is_displayed=False)
        case "font-size", _:
            return replace(style, font_points=_convert_font_size_to_points(tokens[0]))
        case "color", _:
            return (
                replace(style, is_displayed=False)
                if alpha < _MIN_OPACITY
                else replace(style, foreground=parse_luminance(value))
            )
        case "background" | "background-color" | "background-image", _ if alpha:
            return replace(style, background=parse_luminance(value))
    return style


def _convert_font_size_to_points(size: Node) -> float:
    """Return a font `size` in points. Relative units refer to the browser's default of 12 points."""
    if isinstance(size, DimensionToken) and size.lower_unit in _POINTS_PER_UNIT:
        return float(size.value * _POINTS_PER_UNIT[size.lower_unit])
    if isinstance(size, PercentageToken):
        return float(size.value * _POINTS_PER_UNIT["em"] / 100)
    return float(size.value) if isinstance(size, NumberToken) else TextStyle().font_points
