"""Combines the CVs of one person into the extraction that their node shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from talentgraph.career import Career, Position, PositionDates, Qualifier, count_months_worked
from talentgraph.facts import PRESENT
from talentgraph.nlp.structure.facts import derive_career_facts, find_mention_positions, get_candidate_name
from talentgraph.pipeline.submissions.career_union import unite_careers
from talentgraph.records import CV_SEPARATOR, Extraction, Mention, Need
from talentgraph.text.language import ENGLISH


def unite_cvs(extractions: Sequence[Extraction]) -> Extraction:
    """Return the union of `extractions`, which are ordered newest first. The newer wins each conflict."""
    versions = [
        replace(
            cv,
            document=replace(cv.document, name=get_candidate_name(cv), is_name_inferred=False),
            career=_get_or_reconstruct_career(cv),
        )
        for cv in extractions
    ]
    if len(versions) == 1:
        return versions[0]
    union = reduce(_add_older_cv, versions)
    union = derive_career_facts(replace(union, mentions=tuple(_select_mentions(versions, union.career))))
    newest = next((cv for cv in versions if cv.facts.years), None)
    if newest and not count_months_worked(newest.career.positions):
        # That is the total which this CV states, and it includes the older jobs.
        years = max(cv.facts.years or 0 for cv in (newest, union))
        return replace(union, facts=replace(union.facts, years=years))
    return union


def _get_or_reconstruct_career(cv: Extraction) -> Career:
    """An extraction from before the structure model has only `facts.jobs`, until it is retagged."""
    if cv.career.updated:
        return cv.career
    updated, names = str(cv.document.own_date), {m.entity.key: m.entity.name for m in cv.mentions}
    positions = (
        Position(
            names.get(job.title),
            title_key=job.title or None,
            other_spans=tuple(sorted((m.start, m.end) for m in cv.mentions if m.last_used == job.end)),
        ).with_dates(
            PositionDates(job.start, None if job.end == PRESENT else job.end, job.end == PRESENT), updated
        )
        for job in cv.facts.jobs
    )
    denials = (Qualifier(m.start, m.end, "denied") for m in cv.mentions if m.need is Need.NOT_NEEDED)
    return Career(tuple(positions), qualifiers=tuple(denials), updated=updated)


def _add_older_cv(newer: Extraction, older: Extraction) -> Extraction:
    """Add all but the mentions of `older`."""
    offset = len(newer.document.text) + len(CV_SEPARATOR)
    career = unite_careers(newer.career, older.career, offset)
    facts = replace(
        newer.facts,
        language=ENGLISH if older.facts.language == ENGLISH else newer.facts.language or older.facts.language,
        place=newer.facts.place or older.facts.place,
        years=newer.facts.years or older.facts.years,
    )
    document = replace(
        newer.document,
        text=newer.document.text + CV_SEPARATOR + older.document.text,
        name=newer.document.name or older.document.name,
        title=newer.document.title or older.document.title,
        fields={**older.document.fields, **{k: v for k, v in newer.document.fields.items() if v != ""}},
    )
    return replace(newer, document=document, facts=facts, career=career)


def _select_mentions(versions: Sequence[Extraction], career: Career) -> Iterator[Mention]:
    """Yield the mentions that add an entity, a position or a proficiency to those of the newer `versions`."""
    mentioned_keys, keys_with_proficiency, offset = set[str](), set[str](), 0
    claimed_positions: dict[str, set[int]] = {}
    for cv in versions:
        shifted = [
            replace(m, start=m.start + offset, end=m.end + offset) if m.end else m for m in cv.mentions
        ]
        selected = [
            (mention, indexes)
            for mention, indexes in find_mention_positions(career, shifted)
            if (key := mention.entity.key) not in mentioned_keys
            or (key in claimed_positions and not indexes <= claimed_positions[key])
            or (key in claimed_positions and mention.proficiency and key not in keys_with_proficiency)
        ]
        for mention, indexes in selected:
            mentioned_keys.add(key := mention.entity.key)
            if mention.need is not Need.NOT_NEEDED:
                claimed_positions.setdefault(key, set()).update(indexes)
                keys_with_proficiency.update([key] if mention.proficiency else ())
            yield mention
        offset += len(cv.document.text) + len(CV_SEPARATOR)
