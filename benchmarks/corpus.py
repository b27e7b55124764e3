"""Real documents, and synthetic CVs that are recombined from their extractions."""

import gzip
import json
import random
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import pairwise
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from more_itertools import flatten, map_reduce

from talentgraph.career import Career, Section
from talentgraph.facts import Job
from talentgraph.ingest.documents import make_document
from talentgraph.records import Document, DocumentKind, Entity, EntityKey, Extraction, Mention
from talentgraph.vectors import normalize_vectors

EMPLOYER_COUNT = 1_000_000
SEGMENT_COUNT = 4
RECOMBINATION_COUNT = 5_000
"""The number of distinct texts. CVs that share one differ in their rare entities and employers."""
OTHER_OCCUPATION_SHARE = 0.15
"""The share of segments that come from another occupation, as careers change."""

_get_details = attrgetter("confidence", "need", "choice", "proficiency", "last_used")


def read_records(data_directory: Path, kind: DocumentKind) -> list[dict[str, Any]]:
    """Return all ads or CVs under `data_directory`, in a fixed shuffled order."""
    records = []
    for file in sorted(data_directory.glob(f"{kind}s/*/{kind}s.jsonl.gz")):
        with gzip.open(file, "rt", encoding="utf-8") as lines:
            records += [row | {"id": f"{file.parent.name}-{row['id']}"} for row in map(json.loads, lines)]
    if not records:
        raise SystemExit(f"{data_directory} holds no {kind}s/*/{kind}s.jsonl.gz.")
    random.Random(0).shuffle(records)
    return records


def to_document(kind: DocumentKind, record: dict[str, Any]) -> Document:
    columns = {name: record[name] for name in ("company", "posted", "category") if record.get(name)}
    return make_document(kind, record["id"], record["text"], title=record["title"], fields=columns)


def write_jsonl(path: Path, rows: Sequence[dict[str, Any]]) -> Path:
    lines = (json.dumps({name: row[name] for name in ("id", "title", "text")}) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")
    return path


class CvSynthesizer:
    """Makes a CV from the first quarter of one real CV, the second quarter of another, and so on.

    Recombination alone adds no entity, whereas real entities grow as `cv_count ** exponent` (Heaps' law).
    So an entity that only one real CV has gets a modifier, drawn from the Zipf distribution of that exponent.
    """

    def __init__(self, cvs: Sequence[Extraction]) -> None:
        self._cvs = cvs
        self._cvs_by_occupation = map_reduce(cvs, lambda cv: cv.document.fields.get("category"))
        frequencies = Counter(key for cv in cvs for key in {mention.entity.key for mention in cv.mentions})
        self._rare_keys = {key for key, count in frequencies.items() if count == 1}
        # By the Good-Turing estimate, the exponent is the share of entities that occur once.
        self._heaps_exponent = len(self._rare_keys) / len(frequencies)
        words = {word for key in frequencies for word in EntityKey.parse(key).form.split()}
        self._modifiers = sorted(filter(str.isalpha, words))

    def synthesize_cv(self, seed: int) -> Extraction:
        """Return the CV for `seed`. It is deterministic, so a small graph is a prefix of a large one."""
        rng, variant_rng = random.Random(seed % RECOMBINATION_COUNT), random.Random(f"variants {seed}")
        first_cv = rng.choice(self._cvs)
        same_occupation_cvs = self._cvs_by_occupation[first_cv.document.fields.get("category")]
        other_cvs = [
            rng.choice(self._cvs if rng.random() < OTHER_OCCUPATION_SHARE else same_occupation_cvs)
            for _ in range(1, SEGMENT_COUNT)
        ]
        text, jobs = "", set[Job]()
        mentions: list[Mention] = []
        variants: dict[str | None, Entity] = {}
        careers = []
        for index, source in enumerate((first_cv, *other_cvs)):
            start, end = _split_segments(source.document.text)[index]
            shift = len(text) - start
            for mention in source.mentions:
                if start <= mention.start and mention.end <= end:
                    entity = mention.entity
                    if entity.key in self._rare_keys:
                        entity = variants.setdefault(entity.key, self._draw_variant(entity, variant_rng))
                    mentions.append(
                        Mention(mention.start + shift, mention.end + shift, entity, *_get_details(mention))
                    )
            careers.append(_slice_career(source.career, start, end, shift))
            text += source.document.text[start:end]
            periods = {position.get_period() for position in careers[-1]["positions"]}
            jobs |= {job for job in source.facts.jobs if job[1:] in periods}

        def get_key(key: str | None) -> str | None:
            return variants[key].key if key in variants else key

        parts = {name: list(flatten(part[name] for part in careers)) for name in careers[0]}
        # The real CVs name no employers. These have a long tail, with "Employer 1" the largest.
        positions = (
            replace(
                item,
                employer=f"Employer {int(EMPLOYER_COUNT ** variant_rng.random())}",
                title_key=get_key(item.title_key),
            )
            for item in parts["positions"]
        )
        career = Career(
            tuple(positions),
            tuple(replace(item, field_key=get_key(item.field_key)) for item in parts["educations"]),
            tuple(replace(item, key=get_key(item.key)) for item in parts["credentials"]),
            tuple(parts["sections"]),
            updated=first_cv.career.updated,
        )
        level = max((mention.entity.level or 0 for mention in mentions), default=0) or None
        facts = replace(first_cv.facts, level=level, jobs=tuple(sorted(jobs, key=lambda job: (job[1:], job))))
        columns = {**first_cv.document.fields, "email": f"cv{seed}@example.org"}
        document = Document(DocumentKind.CV, f"cv{seed}", text, first_cv.document.title, fields=columns)
        profiles = [cv.profile for cv in (first_cv, *other_cvs) if cv.profile]
        profile = tuple(normalize_vectors(np.sum(profiles, 0)).round(4).tolist()) if profiles else ()
        return Extraction(document, tuple(mentions), facts, profile, first_cv.tagger, career=career)

    def _draw_variant(self, entity: Entity, rng: random.Random) -> Entity:
        rank = int(rng.paretovariate(1 / self._heaps_exponent - 1))
        if rank == 1:
            return entity
        modifier = self._modifiers[zlib.crc32(f"{rank}{entity.key}".encode()) % len(self._modifiers)]
        label, form = EntityKey.parse(entity.key)
        return Entity(str(EntityKey(label, f"{modifier} {form}")), f"{modifier} {entity.name}", entity.level)


def _slice_career(career: Career, start: int, end: int, shift: int) -> dict[str, list[Any]]:
    """Return the entries and sections of `career` that lie in a segment, with their offsets moved."""

    def move_span(span: tuple[int, int]) -> tuple[int, int]:
        left, right = (min(max(offset, start), end) + shift for offset in span)
        return left, right

    def move_entry(entry: Any) -> Any:
        names = (field.name for field in fields(entry) if field.name.endswith("_span"))
        return replace(entry, **{name: move_span(getattr(entry, name)) for name in names})

    entries = {
        name: [move_entry(entry) for entry in getattr(career, name) if start <= entry.text_span[0] < end]
        for name in ("positions", "educations", "credentials")
    }
    sections = (Section(*move_span(section[:2]), section.kind) for section in career.sections)
    return entries | {"sections": [section for section in sections if section.start < section.end]}


def _split_segments(text: str) -> list[tuple[int, int]]:
    boundaries = (
        text.find("\n", len(text) * index // SEGMENT_COUNT) + 1 or len(text)
        for index in range(1, SEGMENT_COUNT)
    )
    return list(pairwise((0, *boundaries, len(text))))
