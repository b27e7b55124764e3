"""Functions that the DOCX, ODT and RTF readers share: XML parts, style inheritance, headers and footers."""

import re
import zipfile
from collections.abc import Callable, Mapping

from lxml import etree
from lxml.etree import _Element as Element

from talentgraph.errors import InputError
from talentgraph.ingest import limits

_PAGE_NUMBER = re.compile(r"(?:page)?[\d\s|/-]{0,7}(?:of \d*)?", re.IGNORECASE)


def parse_xml_part(package: zipfile.ZipFile, name: str) -> Element:
    if package.getinfo(name).file_size > limits.MAX_FILE_BYTES:
        raise InputError(
            "xml_part_too_large",
            "Its text unpacks to over {megabytes} MB; save it as a PDF.",
            megabytes=limits.MAX_FILE_BYTES // limits.MB,
        )
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(package.read(name), parser)


def get_local_name(element: Element) -> str:
    """Return the tag without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def get_attribute(element: Element | None, name: str) -> str:
    pairs = [] if element is None else element.items()
    return next((str(value) for key, value in pairs if str(key).rpartition("}")[2] == name), "")


def resolve_style_chain(
    styles: Mapping[str, Element], name: str, get_parent_name: Callable[[Element], str]
) -> list[Element]:
    """Return the style `name` and its ancestors, the most general first."""
    chain: list[Element] = []
    while name and (style := styles.get(name)) is not None and style not in chain:
        chain.insert(0, style)
        name = get_parent_name(style)
    return chain


def add_header_and_footer(header: list[str], body: str, footer: list[str]) -> str:
    """Add the lines of `header` and `footer` that `body` lacks, without page numbers."""
    seen = {line.strip() for line in body.split("\n")}
    header_lines = dict.fromkeys(
        line for line in header if line not in seen and not _PAGE_NUMBER.fullmatch(line)
    )
    seen |= header_lines.keys()
    footer_lines = dict.fromkeys(
        line for line in footer if line not in seen and not _PAGE_NUMBER.fullmatch(line)
    )
    return "\n".join([*header_lines, body, *footer_lines])
