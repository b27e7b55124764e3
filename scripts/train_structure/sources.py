"""Reads the training data of both models, without any document that a development set uses."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from more_itertools import flatten

from scripts.train_structure.batches import TrainingData
from scripts.train_structure.corpus import (
    LabelledText,
    convert_records,
    read_markup,
    read_records,
)
from scripts.train_structure.hard_cases import HardCase, read_hard_cases
from scripts.train_structure.templates import Grammar, read_grammar
from scripts.train_structure.word_lists import build_word_lists
from talentgraph.nlp.structure.ad_labels import TERM_LABELS
from talentgraph.nlp.structure.labels import StructureSpan

_Record = Mapping[str, Any]


def read_cv_data(data_directory: Path, dataset_directory: Path) -> TrainingData:
    texts = {cv["id"]: cv["text"] for cv in read_records(data_directory / "cvs/livecareer/cvs.jsonl.gz")}
    records = [
        *read_records(data_directory / "spans/cv-structure/train.jsonl"),
        *read_records(dataset_directory / "cv-structure/labels.jsonl"),
    ]
    case_cvs = (cv.labelled for case in _read_training_cases(dataset_directory) for cv in case.cvs)
    labelled = [
        *convert_records(records, texts),
        *flatten(map(read_markup, sorted(dataset_directory.glob("cv-structure/*.txt")))),
        *(cv for cv in case_cvs if cv.spans),
    ]
    development_ids = _read_development_ids(data_directory)
    excluded_ids = development_ids | {cv.id for cv in labelled}
    return TrainingData(
        [cv for cv in labelled if cv.id not in development_ids],
        [text for id, text in texts.items() if id not in excluded_ids],
        build_word_lists(data_directory),
        _read_task_grammar(dataset_directory, "cvs.txt"),
    )


def read_ad_data(data_directory: Path, dataset_directory: Path) -> TrainingData:
    paths = sorted(data_directory.glob("ads/*/ads.jsonl.gz"))
    ads = {ad["id"]: ad for path in paths for ad in read_records(path)}
    labelled = [
        _convert_ad_to_labelled_text(ads[record["id"]], _convert_structure_spans(record["spans"]))
        for record in read_records(dataset_directory / "ad-structure/labels.jsonl")
    ]
    for path in (
        data_directory / "matching/requirement-marks/train.jsonl",
        dataset_directory / "requirement-marks/labels.jsonl.gz",
        dataset_directory / "ad-structure/key-requirements.jsonl",
    ):
        for record in read_records(path):
            # An invented job has no ad.
            if ad := ads.get(record.get("ad")):
                labelled.append(
                    _convert_ad_to_labelled_text(
                        ad, _locate_key_requirements(ad["text"], record["requirements"])
                    )
                )
    for case in _read_training_cases(dataset_directory):
        spans = _locate_key_requirements(case.ad_text, case.requirements)
        labelled.append(
            _convert_ad_to_labelled_text({"id": case.id, "title": "", "text": case.ad_text}, spans)
        )
    # An employer posts the same job again under a new id.
    postings = {id: (ad["title"].lower(), ad.get("company")) for id, ad in ads.items()}
    development_ids = _read_development_ids(data_directory)
    excluded_postings = {postings.get(id) for id in development_ids | {ad.id for ad in labelled}}
    unlabelled = {postings[id]: ad for id, ad in ads.items() if postings[id] not in excluded_postings}
    return TrainingData(
        [ad for ad in labelled if ad.id not in development_ids],
        [_convert_ad_to_labelled_text(ad, ()).text for ad in unlabelled.values()],
        build_word_lists(data_directory),
        _read_task_grammar(dataset_directory, "ads.txt"),
    )


def _read_training_cases(dataset_directory: Path) -> Iterator[HardCase]:
    return (case for case in read_hard_cases(dataset_directory) if not case.is_held_out)


def _read_task_grammar(dataset_directory: Path, file_name: str) -> Grammar:
    return read_grammar(*(dataset_directory / "templates" / name for name in ("shared.txt", file_name)))


def _read_development_ids(data_directory: Path) -> set[str]:
    return {
        id
        for path in data_directory.glob("*/*/dev.jsonl")
        for record in read_records(path)
        for id in (record.get("id"), record.get("ad"), *record.get("cvs", ()), *record.get("grades", ()))
        if id
    }


def _convert_ad_to_labelled_text(ad: _Record, spans: Iterable[StructureSpan]) -> LabelledText:
    """Prepend the title, as ingest does."""
    prefix = "" if ad["text"].startswith(ad["title"]) else f"{ad['title']}\n"
    shifted = [replace(span, start=span.start + len(prefix), end=span.end + len(prefix)) for span in spans]
    return LabelledText(
        ad["id"], prefix + ad["text"], sorted(shifted, key=lambda span: (span.start, span.end))
    )


def _convert_structure_spans(records: Iterable[_Record]) -> Iterator[StructureSpan]:
    for record in records:
        start, end, label = record["start"], record["end"], record["label"]
        if label == "section":
            yield StructureSpan(start, start, label, value=record["value"])
        elif label == "requirement":
            yield StructureSpan(
                start, end, "key" if record["key"] else "minor", value=_format_kind_and_need(record)
            )
        elif label == "workplace":
            yield StructureSpan(start, end, record["value"].replace("_", ""))
        elif label in TERM_LABELS:
            yield StructureSpan(start, end, label)


def _locate_key_requirements(text: str, requirements: Iterable[_Record]) -> Iterator[StructureSpan]:
    """Each requirement has `start` and `end`, or a `quote`, whose white space may differ from `text`'s."""
    for record in requirements:
        if "start" in record:
            yield StructureSpan(record["start"], record["end"], "key", value=_format_kind_and_need(record))
        elif match := re.search(r"\s+".join(map(re.escape, record["quote"].split())), text):
            yield StructureSpan(*match.span(), "key", value=_format_kind_and_need(record))


def _format_kind_and_need(requirement: _Record) -> str:
    return f"{requirement['kind']}/{requirement['need']}"
