"""Word's DOCX: the body with its tables and text boxes, and each header and footer once."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import _Element as Element

from talentgraph.ingest.readers import ExtractedText, mail, webpage
from talentgraph.ingest.readers.docx_backgrounds import BackgroundFinder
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

# A fallback repeats its text box for older programs. The others are properties or tracked deletions.
_SKIPPED_TAGS = {"Fallback", "del", "moveFrom", "pPr", "rPr", "sdtPr", "sectPr", "posOffset"}
_CHARACTER_TAGS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "sym": " ",
    "softHyphen": "\xad",
}


def read_docx(data: bytes) -> ExtractedText:
    with zipfile.ZipFile(io.BytesIO(data)) as package:

        def parse_parts(pattern: str) -> list[Element]:
            names = sorted(name for name in package.namelist() if re.fullmatch(pattern, name))
            return [_parse_part_with_links(package, name) for name in names]

        body = parse_parts(r"word/document\d*\.xml")[0]
        headers, footers = parse_parts(r"word/header\d*\.xml"), parse_parts(r"word/footer\d*\.xml")
        reader = _DocxReader(package, parse_parts(r"word/styles\.xml"), body, headers + footers)
        header_lines, footer_lines = (
            [line.strip() for part in margin for line in reader.read_part(part).split("\n")]
            for margin in (headers, footers)
        )
        text = "".join(map(reader.read_part, (body, *parse_parts(r"word/(foot|end)notes\.xml"))))
    return ExtractedText(
        add_header_and_footer(header_lines, text, footer_lines), make_hidden_text_notes(reader.hidden_texts)
    )


def _parse_part_with_links(package: zipfile.ZipFile, name: str) -> Element:
    """Parse a part, and copy each hyperlink's target from the part's relationships to an attribute."""
    part, relations_name = parse_xml_part(package, name), name.replace("word/", "word/_rels/") + ".rels"
    if relations_name in package.namelist():
        targets = {item.get("Id"): item.get("Target", "") for item in parse_xml_part(package, relations_name)}
        for link in part.iter("{*}hyperlink", "{*}hlinkClick"):
            link.set("target", targets.get(get_attribute(link, "id"), ""))
    return part


class _DocxReader:
    def __init__(
        self, package: zipfile.ZipFile, styles: list[Element], body: Element, margins: list[Element]
    ) -> None:
        self.package = package
        self.styles = {
            get_attribute(definition, "styleId"): definition
            for part in styles
            for definition in part.iter("{*}style")
        }
        self.hidden_texts: list[str] = []
        self.page_style = TextStyle(
            background=parse_luminance(get_attribute(body.find("{*}background"), "color") or "white")
        )
        self.backgrounds = BackgroundFinder(body, margins)

    def read_part(self, part: Element) -> str:
        return self._read_children(part, self.page_style)

    def _read_children(self, parent: Element, style: TextStyle) -> str:
        return "".join(self._read_node(child, style) for child in parent)

    def _read_node(self, node: Element, style: TextStyle) -> str:
        match get_local_name(node):
            case name if name in _SKIPPED_TAGS:
                return ""
            case name if name in _CHARACTER_TAGS:
                return _CHARACTER_TAGS[name]
            case "t" if (node.text or "").strip() and not style.is_visible_over(
                self.backgrounds.find_fills_behind(node)
            ):
                self.hidden_texts.append(node.text or "")
                return " "
            case "t":
                return node.text or ""
            case "r":
                return self._read_run(node, style)
            case "p":
                return self._read_paragraph(node, style)
            case "tbl":
                return self._read_table(node, style)
            case "txbxContent":
                background = self.backgrounds.find_box_background(node, style.background)
                return f"\n{self._read_children(node, TextStyle(background=background))}"
            case "altChunk":
                return self._read_embedded_file(node)
        return self._read_children(node, style)

    def _read_run(self, run: Element, style: TextStyle) -> str:
        for definition in self._find_style_chain(run.find("{*}rPr/{*}rStyle")):
            style = _apply_style_properties(style, definition.find("{*}rPr"))
        return self._read_children(run, _apply_style_properties(style, run.find("{*}rPr")))

    def _read_paragraph(self, paragraph: Element, style: TextStyle) -> str:
        is_list_item = False
        for source in (*self._find_style_chain(paragraph.find("{*}pPr/{*}pStyle")), paragraph):
            style = _apply_style_properties(
                _apply_style_properties(style, source.find("{*}pPr")), source.find("{*}rPr")
            )
            if number := get_attribute(source.find("{*}pPr/{*}numPr/{*}numId"), "val"):
                is_list_item = number != "0"
        text = self._read_children(paragraph, style)
        if text.strip() or paragraph.find(".//{*}drawing") is not None:
            links = paragraph.iter("{*}hyperlink", "{*}hlinkClick", "{*}fldSimple", "{*}instrText")
            targets = (link.get("target") or get_attribute(link, "instr") or link.text for link in links)
            text += format_hidden_mailto_address(text, '"'.join(filter(None, targets)))
        return f"• {text}\n" if is_list_item and text.strip() else f"{text}\n"

    def _read_table(self, table: Element, style: TextStyle) -> str:
        styles = self._find_style_chain(table.find("{*}tblPr/{*}tblStyle"))
        if any(definition.find(".//{*}shd") is not None for definition in styles):
            style = replace(style, background=None)
        style = _apply_style_properties(style, table.find("{*}tblPr"))
        return table_to_text(
            [
                [
                    self._read_children(cell, _apply_style_properties(style, cell.find("{*}tcPr")))
                    for cell in _find_children(row, "tc")
                ]
                for row in _find_children(table, "tr")
            ]
        )

    def _read_embedded_file(self, chunk: Element) -> str:
        """Read an embedded file. Some CV builders write a DOCX that only wraps a web page."""
        relations = parse_xml_part(self.package, "word/_rels/document.xml.rels")
        target = next(
            relation.get("Target", "")
            for relation in relations
            if relation.get("Id") == get_attribute(chunk, "id")
        )
        data = self.package.read(target[1:] if target.startswith("/") else f"word/{target}")
        if target.endswith(".docx"):
            return read_docx(data).text
        if target.endswith((".mht", ".mhtml")):
            return mail.read_mail(data).body.text
        return webpage.read_webpage(data).text

    def _find_style_chain(self, reference: Element | None) -> list[Element]:
        name = get_attribute(reference, "val")
        return resolve_style_chain(
            self.styles, name, lambda definition: get_attribute(definition.find("{*}basedOn"), "val")
        )


def _find_children(parent: Element, name: str) -> Iterator[Element]:
    """Yield the children named `name`, including those that content controls wrap."""
    for child in parent:
        if get_local_name(child) == name:
            yield child
        elif get_local_name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _find_children(child, name)


def _apply_style_properties(style: TextStyle, properties: Element | None) -> TextStyle:
    for setting in () if properties is None else properties:
        match get_local_name(setting), get_attribute(setting, "val"):
            case "vanish", value:
                style = replace(style, is_displayed=value in ("0", "false", "off"))
            case "sz", value if value.isdecimal():
                style = replace(style, font_points=int(value) / 2)
            case "color", value:
                style = replace(style, foreground=parse_luminance(value))
            case "highlight", value if value != "none":
                style = replace(style, background=parse_luminance(value))
            case "shd", "solid":
                style = replace(style, background=parse_luminance(get_attribute(setting, "color")))
            case "shd", _ if get_attribute(setting, "fill") not in ("", "auto"):
                style = replace(style, background=parse_luminance(get_attribute(setting, "fill")))
    return style
