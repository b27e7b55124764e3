"""Marks the mentions of a CV that its owner does not hold."""

from collections.abc import Iterable
from dataclasses import replace

from talentgraph.career import Career, TextSpan
from talentgraph.records import Extraction, Label, Mention, Need

_REFEREE_LABELS = (Label.TITLE, Label.EDUCATION_LEVEL, Label.FIELD_OF_STUDY)


def mark_unheld_mentions(extraction: Extraction) -> Extraction:
    """Give `Need.NOT_NEEDED` to what is denied, aspired to, someone else's, unfinished or expired."""
    career = extraction.career
    unheld_spans = [
        *((start, end) for start, end, value in career.qualifiers if value != "basic"),
        *(item.name_span for item in career.credentials if not item.is_held),
        *(s for item in career.educations if not item.is_held for s in (item.degree_span, item.field_span)),
    ]
    # A summary or a list of skills often repeats a degree or a credential without its status.
    held_level = max((item.level or 0 for item in career.educations if item.is_held), default=0)
    unheld_levels = {item.level for item in career.educations if (item.level or 0) > held_level}
    unheld_keys = {item.key for item in career.credentials if not item.is_held}

    def is_held(mention: Mention) -> bool:
        if _overlaps_any(mention, unheld_spans) or mention.entity.level in unheld_levels:
            return False
        return not (mention.entity.key in unheld_keys or _is_referee_or_hobby(career, mention))

    mentions = (m if is_held(m) else replace(m, need=Need.NOT_NEEDED) for m in extraction.mentions)
    return replace(extraction, mentions=tuple(mentions))


def _is_referee_or_hobby(career: Career, mention: Mention) -> bool:
    kind = next((kind for start, end, kind in career.sections if start <= mention.start < end), None)
    if kind == "interests":
        return mention.entity.label is Label.LANGUAGE and not mention.proficiency
    if kind == "references" and mention.entity.label in _REFEREE_LABELS:
        # In a layout with columns, the owner's entries can follow that heading.
        return not _overlaps_any(mention, (item.text_span for item in career.entries))
    return False


def _overlaps_any(mention: Mention, spans: Iterable[TextSpan]) -> bool:
    return any(start < mention.end and mention.start < end for start, end in spans)
