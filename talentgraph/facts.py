"""What a document states as a whole, apart from its entities."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

PRESENT = "present"
"""The end of a current job. It sorts after every `YYYY-MM`."""
_JOB_PROPERTIES = ("job_titles", "job_starts", "job_ends")


class Job(NamedTuple):
    title: str
    """The key of its title entity, or an empty string."""
    start: str
    end: str


@dataclass(frozen=True, slots=True)
class Facts:
    """`None` stands for a fact that the document does not state."""

    language: str | None = None
    place: str | None = None
    years: float | None = None
    """Years of work: those that a CV shows, or that an ad asks for."""

    level: int | None = None
    """The highest ISCED level in a CV."""
    jobs: tuple[Job, ...] = ()
    """A CV's dated jobs, oldest first."""
    unscorable: bool | None = None

    seniority: str | None = None
    contract: str | None = None
    remote: str | None = None
    pay: str | None = None
    """As the text writes it, if the source has no such field."""
    posting: str | None = None
    """Shared by the ads that a user has linked as re-posts."""

    @classmethod
    def from_properties(cls, properties: Mapping[str, Any]) -> Self:
        jobs = tuple(map(Job, *(properties.get(name) or () for name in _JOB_PROPERTIES)))
        return cls(jobs=jobs, **{name: properties.get(name) for name in _SCALAR_NAMES})

    def to_properties(self) -> dict[str, Any]:
        """Return the stated facts as node properties. Neo4j has no nested values, so jobs become lists."""
        scalars = {name: value for name in _SCALAR_NAMES if (value := getattr(self, name)) is not None}
        return scalars | dict(zip(_JOB_PROPERTIES, map(list, zip(*self.jobs, strict=True)), strict=False))


_SCALAR_NAMES = [field.name for field in fields(Facts) if field.name != "jobs"]
