"""F1 of predicted spans against labelled CVs, for each span label and for each field of `Career`."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from scripts.train_structure.corpus import LABEL_DATE, LabelledText
from scripts.train_structure.sampling import PLACEHOLDERS
from talentgraph.nlp.structure.career import build_career
from talentgraph.nlp.structure.labels import StructureSpan


def compute_field_f1(
    cvs: Sequence[LabelledText], predictions: Iterable[Sequence[StructureSpan]]
) -> dict[str, float]:
    """Return the F1 of each field. Texts must match exactly, apart from case and punctuation."""
    hit_counts: defaultdict[str, int] = defaultdict(int)
    total_counts: Counter[str] = Counter()
    for cv, predicted in zip(cvs, predictions, strict=True):
        expected, actual = (
            Counter(list_scored_field_values(cv.text, spans)) for spans in (cv.spans, predicted)
        )
        total_counts.update(field for field, _ in (expected + actual).elements())
        for field, _ in (expected & actual).elements():
            hit_counts[field] += 1
    return {field: round(2 * hit_counts[field] / count, 3) for field, count in sorted(total_counts.items())}


def list_scored_field_values(text: str, spans: Sequence[StructureSpan]) -> Iterator[tuple[str, Hashable]]:
    career = build_career(text, spans, LABEL_DATE)
    fields: list[tuple[str, Hashable]] = [("name", _normalize_field_value(career.name))]
    fields.append(("town", _normalize_field_value(career.location and career.location.partition(",")[0])))
    for position in career.positions:
        title, employer = _normalize_field_value(position.title), _normalize_field_value(position.employer)
        fields += [("title", title), ("employer", employer), ("position", (title, employer, position.dates))]
        fields.append(("dates", position.dates.start and position.dates))
    for education in career.educations:
        fields += [("school", _normalize_field_value(education.school)), ("degree_status", education.status)]
    fields += [
        ("credential", (_normalize_field_value(item.name), item.status)) for item in career.credentials
    ]
    for span in spans:
        if span.label == "section":
            fields.append(("section", (span.start, span.value)))
        elif span.label == "skill":
            fields.append((str(span.value), _normalize_field_value(text[span.start : span.end])))
    return ((field, value) for field, value in fields if value)


def _normalize_field_value(text: str | None) -> str:
    return "" if not text or text.strip() in PLACEHOLDERS else " ".join(re.findall(r"\w+", text.casefold()))
