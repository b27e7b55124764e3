"""Markdown, without its markup."""

from markdown_it import MarkdownIt

from talentgraph.ingest.readers import ExtractedText, webpage

# A line break in a CV is intentional.
_PARSER = MarkdownIt("commonmark", {"breaks": True}).enable("table")


def read_markdown(text: str) -> ExtractedText:
    return webpage.read_html(_PARSER.render(text))
