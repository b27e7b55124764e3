"""The labelled requirements that the judge is trained on. `datasets/` describes the formats."""

import random
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from more_itertools import flatten

from scripts.train_structure.corpus import LABEL_DATE, read_records
from scripts.train_structure.hard_cases import HardCase, read_hard_cases
from talentgraph.ingest.documents import make_document
from talentgraph.records import ClauseKind, Document, DocumentKind, Need

DATASETS = Path(__file__).parents[2] / "datasets"
_YEAR = re.compile(r"\b(?:199\d|20[01]\d|202[01])\b")
HELD_OUT_POOL_PERCENT, UNLABELLED_AD_COUNT = 15, 6000


@dataclass(frozen=True, slots=True)
class LabelledRequirement:
    text: str
    kind: ClauseKind = ClauseKind.SKILL
    need: Need = Need.REQUIRED
    years: float | None = None
    quote: str | None = None
    """The ad's own wording."""


@dataclass(frozen=True, slots=True)
class LabelledCv:
    document: Document
    marks: str
    """`M`, `P` or `N` for each requirement."""
    grade: int
    evidence: Sequence[str | None] = ()
    """The text from the start of each mark's best passage, if it is labelled."""
    reason: str = ""
    """In a hard case, "qualified" or why the CV falls short."""


@dataclass(frozen=True, slots=True)
class LabelledPool:
    """An ad and the CVs that were marked for it."""

    is_held_out: bool
    """Whether it is for fitting the classifier and the score, and not the relevance model."""
    ad: Document
    seniority: str
    requirements: Sequence[LabelledRequirement]
    cvs: Sequence[LabelledCv]


@dataclass(frozen=True, slots=True)
class LabelledPassages:
    requirement: str
    passages: Sequence[str]
    marks: str


@dataclass(frozen=True, slots=True)
class Corpus:
    pools: Sequence[LabelledPool]
    """Those of `graded-pools` have grades, but no requirements."""
    passages: Sequence[LabelledPassages]
    cvs: Sequence[Document]
    ads: Sequence[Document]
    """Public ads that have no labels, at most one for each title and employer."""

    @property
    def texts(self) -> list[str]:
        """Those that words are counted in."""
        return [document.text for document in (*self.cvs, *self.ads[::2])]


def read_corpus(data_directory: Path) -> Corpus:
    """Read the training sets, without any ad or CV of a development set."""
    sets = [data_directory / "matching" / name for name in ("requirement-marks", "graded-pools")]
    development_rows = [row for directory in sets for row in read_records(directory / "dev.jsonl")]
    development_ids = {
        id for row in development_rows for id in (row["ad"], *(row.get("cvs") or row["grades"]))
    }
    cvs, ads = (
        {
            row["id"]: row
            for path in sorted(data_directory.glob(pattern))
            for row in read_records(path)
            if row["id"] not in development_ids
        }
        for pattern in ("cvs/livecareer/cvs.jsonl.gz", "ads/*/ads.jsonl.gz")
    )
    pools = [
        *flatten(read_pools(directory / "train.jsonl", cvs | ads, 100) for directory in sets),
        *read_pools(DATASETS / "requirement-marks/labels.jsonl.gz", cvs | ads, HELD_OUT_POOL_PERCENT),
        *read_pools(DATASETS / "graded-pools/labels.jsonl.gz", cvs | ads, 0),
        *map(_convert_hard_case, read_hard_cases(DATASETS)),
    ]
    known_titles = {pool.ad.title for pool in pools}
    postings = {
        (ad["title"], ad.get("company")): ad for ad in ads.values() if ad["title"] not in known_titles
    }
    return Corpus(
        pools,
        list(flatten(map(read_labelled_passages, sorted(DATASETS.glob("hard-cases/passages-*"))))),
        list(map(make_public_cv, cvs.values())),
        [
            make_document(DocumentKind.AD, ad["id"], ad["text"], title=ad["title"])
            for ad in random.Random(0).sample(list(postings.values()), UNLABELLED_AD_COUNT)
        ],
    )


def make_public_cv(record: Mapping[str, Any]) -> Document:
    """The labels take a CV's "current" as two years after its latest year."""
    year = max(map(int, _YEAR.findall(record["text"])), default=2018) + 2
    document = make_document(DocumentKind.CV, record["id"], record["text"], title=record["title"])
    return replace(document, updated=f"{year}-01-01")


def read_pools(
    path: Path, records: Mapping[str, Mapping[str, Any]], held_out_percent: int
) -> Iterator[LabelledPool]:
    """`records` has the public ads and CVs by id. One that it lacks is left out."""
    cvs: dict[str, Document] = {}
    for row in read_records(path):
        if "ad" in row and row["ad"] not in records:
            continue
        ad = records[row["ad"]] if "ad" in row else {"title": row["title"], "text": _format_ad(row)}
        requirements = [
            LabelledRequirement(
                item["text"],
                ClauseKind(item["kind"]),
                Need(item["need"]),
                item.get("years"),
                ad["text"][item["start"] : item["end"]] if "start" in item else item.get("quote"),
            )
            for item in row.get("requirements", ())
        ]
        labelled_cvs = []
        for id, label in (row.get("cvs") or row["grades"]).items():
            if id in records:
                marks, _, grade = str(label).rpartition(" ")
                starts = iter(row.get("evidence", {}).get(id, ()))
                offsets = [None if mark == "N" else next(starts, None) for mark in marks]
                evidence = [None if start is None else records[id]["text"][start:][:100] for start in offsets]
                cvs[id] = cvs.get(id) or make_public_cv(records[id])
                labelled_cvs.append(LabelledCv(cvs[id], marks, int(grade), evidence))
        document = make_document(DocumentKind.AD, row.get("ad", ""), ad["text"], title=ad["title"])
        yield LabelledPool(
            zlib.crc32(row["family"].encode()) % 100 < held_out_percent,
            document,
            row.get("seniority", ""),
            requirements,
            labelled_cvs,
        )


def _format_ad(row: Mapping[str, Any]) -> str:
    return "\n".join(
        f"{heading}\n{items}"
        for need, heading in ((Need.REQUIRED, "Requirements"), (Need.PREFERRED, "Preferred"))
        if (items := "".join(f"- {item['text']}\n" for item in row["requirements"] if item["need"] == need))
    )


def _convert_hard_case(case: HardCase) -> LabelledPool:
    return LabelledPool(
        case.is_held_out,
        make_document(DocumentKind.AD, case.id, case.ad_text),
        case.seniority,
        [
            LabelledRequirement(each["quote"], ClauseKind(each["kind"]), Need(each["need"]), each["years"])
            for each in case.requirements
        ],
        [
            LabelledCv(_make_written_cv(cv.labelled.text), cv.marks, cv.grade, reason=cv.reason)
            for cv in case.cvs
        ],
    )


def _make_written_cv(text: str) -> Document:
    return replace(make_document(DocumentKind.CV, "", text), updated=str(LABEL_DATE))


def read_labelled_passages(path: Path) -> Iterator[LabelledPassages]:
    for line in path.read_text(encoding="utf-8").splitlines():
        requirement, *cells = line.split(" | ")
        if cells := [cell for cell in cells if cell[:2] in ("M ", "P ", "N ")]:
            # Only the negatives were written with the requirement's words, which must not become a cue.
            cells += [f"M {requirement}", f"M {cells[0][2:]}, {requirement}"]
            yield LabelledPassages(
                requirement, [cell[2:] for cell in cells], "".join(cell[0] for cell in cells)
            )
