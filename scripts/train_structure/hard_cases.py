"""Reads `datasets/hard-cases`: short ads, each with CVs that meet it or fall short for one reason."""

import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scripts.train_structure.corpus import LabelledText, parse_markup, split_markup_file

HELD_OUT_PERCENT = 40
_CV_HEADER = re.compile(r"(cv|variant) (\w+) grade (\d) marks ([MPN ]+)")


class CaseCv(NamedTuple):
    labelled: LabelledText
    reason: str
    grade: int
    marks: str


class HardCase(NamedTuple):
    id: str
    seniority: str
    ad_text: str
    requirements: Sequence[dict[str, Any]]
    """Each has `kind`, `need`, `years` and `quote`."""
    cvs: Sequence[CaseCv]

    @property
    def is_held_out(self) -> bool:
        """Whether it is for fitting the judge's classifier, which must see the other models' errors."""
        return zlib.crc32(self.id.encode()) % 100 < HELD_OUT_PERCENT


def read_hard_cases(dataset_directory: Path) -> Iterator[HardCase]:
    for path in sorted(dataset_directory.glob("hard-cases/cases-*.txt")):
        for index, (seniority, case) in enumerate(split_markup_file(path)):
            id = f"{path.stem}-{index}"
            ad_text, requirement_block, *cv_blocks = case.split("\n--- ")
            requirements = list(map(_parse_requirement, requirement_block.splitlines()[1:]))
            yield HardCase(id, seniority, ad_text, requirements, _parse_cvs(id, cv_blocks))


def _parse_requirement(line: str) -> dict[str, Any]:
    attributes, _, quote = line.partition(" | ")
    kind, need, *years = attributes.split()
    return {"kind": kind, "need": need, "years": float(years[0]) if years else None, "quote": quote}


def _parse_cvs(id: str, blocks: Sequence[str]) -> list[CaseCv]:
    """A `variant` block lists replacements in the first CV."""
    cvs: list[CaseCv] = []
    for block in blocks:
        header, _, markup = block.rstrip().partition("\n")
        ((form, reason, grade, marks),) = _CV_HEADER.findall(header)
        if form == "variant":
            replacements, markup = markup.splitlines(), cvs[0].labelled.text
            for replacement in replacements:
                old, _, new = replacement.replace("\\n", "\n").partition(" =>")
                markup = markup.replace(old, new.removeprefix(" "), 1)
        labelled = LabelledText.from_segments(id, parse_markup(markup))
        cvs.append(CaseCv(labelled, reason, int(grade), marks.replace(" ", "")))
    return cvs
