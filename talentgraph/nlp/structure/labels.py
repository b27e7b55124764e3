"""The labels of the structure model, and the layout of its output columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise


def compute_head_column_slices(head_sizes: Sequence[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(accumulate(head_sizes, initial=0))]


POSITION_LABELS = ("title", "employer", "job_location", "dates")
EDUCATION_LABELS = ("degree", "field", "school")
LABELS = ("name", "location", "section", *POSITION_LABELS, *EDUCATION_LABELS, "credential", "skill")

VALUES_BY_LABEL = {
    "section": (
        *("summary", "experience", "education", "skills", "credentials", "languages"),
        *("projects", "volunteering", "interests", "references", "other"),
    ),
    "degree": ("completed", "in_progress", "incomplete"),
    "credential": ("held", "expired", "in_progress"),
    "skill": ("denied", "aspired", "basic", "third_party"),
}
LABEL_VALUES = [(label, value) for label, values in VALUES_BY_LABEL.items() for value in values]

# Four classifiers for each word: its BIO tag, its span's value, whether its span is the first of a position
# or an education, and the kind of the enclosing section. The last is only an auxiliary training objective.
HEAD_SIZES = (2 * len(LABELS) + 1, len(LABEL_VALUES), 2, len(VALUES_BY_LABEL["section"]) + 1)
HEAD_COLUMNS = compute_head_column_slices(HEAD_SIZES)


@dataclass(frozen=True, slots=True)
class StructureSpan:
    """A labelled range `text[start:end]`."""

    start: int
    end: int
    label: str
    group: int | None = None
    """The number of its position or education. The two are numbered separately, from 1."""
    value: str | None = None
    """One of `VALUES_BY_LABEL[label]`."""
    confidence: float = field(default=1.0, compare=False)
