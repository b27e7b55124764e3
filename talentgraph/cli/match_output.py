"""Formats shortlists and score explanations for a terminal."""

import os
import shutil
from collections.abc import Sequence
from textwrap import shorten, wrap

import typer

from talentgraph.cli.output import format_for_terminal, print_to_stderr
from talentgraph.queries.matching.results import Assessment, Fit, Match
from talentgraph.records import Label, Need

MAX_LISTED_REQUIREMENTS = 6
MAX_LISTED_NAME_CHARACTERS = 60
_STATUSES = ("met", "related", "missing")
_LABEL_COLOURS = {"met": "green", "related": "yellow", "but": "yellow", "missing": "red", "ruled out": "red"}
_LABEL_WIDTH, _MIN_TEXT_WIDTH = 12, 20


def print_shortlist(matches: Sequence[Match]) -> None:
    for rank, match in enumerate(matches, 1):
        _print_heading(match, f"{rank}. ")
        for status, assessments in _group_assessments_by_status(match):
            names = [
                _format_requirement(assessment, MAX_LISTED_NAME_CHARACTERS)
                for assessment in assessments[:MAX_LISTED_REQUIREMENTS]
            ]
            if len(assessments) > MAX_LISTED_REQUIREMENTS:
                names.append(f"and {len(assessments) - MAX_LISTED_REQUIREMENTS} more")
            _print_row(status, "; ".join(names))
        quotes = (assessment.evidence for assessment in (*match.met, *match.related))
        if quote := next(filter(None, quotes), None):
            _print_row("CV says", f"“{quote}”", italic=True)
        points = ", ".join(
            f"{component.name} {round(component.points)}"
            + f"/{component.possible:g}" * bool(component.possible)
            for component in match.parts
        )
        _print_row("points", points)
        print()
    if matches[0].fit is Fit.POOR:
        print_to_stderr("Even the best of these is a poor match.")


def print_explanation(match: Match) -> None:
    _print_heading(match)
    for reason in match.ruled_out:
        _print_row("ruled out", reason)
    for component in match.parts:
        maximum = f" of {component.possible:g}" if component.possible else ""
        _print_row(component.name, f"{component.points:.1f}{maximum}: {component.reason}")
    for status, assessments in _group_assessments_by_status(match):
        print()
        for assessment in assessments:
            name = _format_requirement(assessment, len(assessment.requirement))
            _print_row(status, f"{name}, {assessment.points:.1f} of {assessment.possible:.1f}")
            if assessment.evidence:
                _print_row("", f"“{assessment.evidence}”", italic=True)


def _print_heading(match: Match, rank: str = "") -> None:
    caption = ", ".join(filter(None, (match.name, match.title))) or match.id
    score = "" if match.fit is Fit.NOT_SCORED else f"{match.score:.0f}/100, "
    heading = typer.style(format_for_terminal(f"{rank}{caption}"), bold=True)
    _print_styled(f"{heading}  {score}{match.fit}  {typer.style(format_for_terminal(match.id), dim=True)}")
    for reservation in match.reservations:
        _print_row("but", reservation)


def _print_row(label: str, text: str, italic: bool = False) -> None:
    """Print `text` wrapped beside `label`. Rich's tables would add a tenth to the time of `match`."""
    width = max(shutil.get_terminal_size().columns - _LABEL_WIDTH - 3, _MIN_TEXT_WIDTH)
    for line in wrap(format_for_terminal(text), width, break_on_hyphens=False):
        styled_label = typer.style(label.rjust(_LABEL_WIDTH), _LABEL_COLOURS.get(label))
        _print_styled(f"{styled_label}  {typer.style(line, italic=italic)}")
        label = ""


def _print_styled(line: str) -> None:
    typer.echo(line, color=False if os.environ.get("NO_COLOR") else None)


def _group_assessments_by_status(match: Match) -> list[tuple[str, Sequence[Assessment]]]:
    return [(status, getattr(match, status)) for status in _STATUSES if getattr(match, status)]


def _format_requirement(assessment: Assessment, max_name_characters: int) -> str:
    name = shorten(assessment.requirement, max_name_characters, placeholder="…")
    notes = ["preferred"] if assessment.need is Need.PREFERRED else []
    if assessment.entity == f"{Label.FIELD_OF_STUDY}:{assessment.requirement.lower()}":
        notes.append("as a field of study")
    if assessment.shortfall:
        notes.append(assessment.shortfall)
    return f"{name} ({', '.join(notes)})" if notes else name
