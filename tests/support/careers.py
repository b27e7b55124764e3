"""CVs with a given career, linked by the real rules and without the models."""

from dataclasses import replace
from datetime import date

from talentgraph.career import Career, Position, PositionDates
from talentgraph.nlp.structure.claims import mark_unheld_mentions
from talentgraph.nlp.structure.facts import derive_career_facts
from talentgraph.nlp.structure.linking import link_career_to_entities
from talentgraph.records import Mention
from tests.support.extractions import make_cv_extraction, make_entity


def add_career(extraction, *jobs, educations=(), credentials=()):
    """Each of `jobs` is a title, an employer, a start, an end, and then the skills that it shows."""
    positions, mentions = [], list(extraction.mentions)
    for offset, (title, employer, start, end, *skills) in enumerate(jobs, 1):
        position = Position(title, employer, text_span=(offset, offset + 1))
        positions.append(position.with_dates(PositionDates(start, end), str(date.today())))
        mentions += [Mention(*position.text_span, make_entity(skill)) for skill in skills]
    career = Career(tuple(positions), tuple(educations), tuple(credentials), updated="2024-05-01")
    linked = link_career_to_entities(replace(extraction, mentions=tuple(mentions), career=career))
    return derive_career_facts(mark_unheld_mentions(linked))


def make_career_extraction(id, *jobs, **entries):
    return add_career(make_cv_extraction(id, text=f"The CV of {id}."), *jobs, **entries)
