"""The preferences that a match takes, and the results that it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from talentgraph.records import ClauseKind, Entity, Need


@dataclass(frozen=True, slots=True)
class Preferences:
    """A recruiter's changes to an ad.

    A mark is the `id` or name of a requirement, an entity's name or key, several of those joined by " or ",
    or a requirement in the recruiter's own words.
    """

    must: Sequence[str] = ()
    """A candidate who does not meet one of these is not listed."""
    nice: Sequence[str] = ()
    ignore: Sequence[str] = ()
    place: Sequence[str] = ()
    """Towns, regions or countries, of which a candidate must be in one."""
    years: float | None = None
    """The minimum years of work."""
    level: str | None = None
    """The minimum education level, such as "bachelor's"."""
    languages: Sequence[str] = ()
    """All are needed. Each can have a minimum level, as in "French B2" or "French:fluent"."""
    applicants: bool = False
    """Whether only those who applied to the ad are listed."""
    where: Sequence[str] = ()
    """Conditions on imported fields, such as "salary<=60000". All must hold."""
    relevant_years: float | None = None
    """The minimum years in jobs like the ad's."""
    like: Sequence[str] = ()
    """The ids of example candidates, towards whom the list moves."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """The relative weights of the score's parts that differ from the defaults."""
    near: str | None = None
    within: float | None = None
    """The maximum distance from the town `near`, in kilometres."""
    source: Sequence[str] = ()
    """Prefixes of CV ids, or values of an imported column `source`, of which a candidate must have one."""
    updated_since: str | None = None
    """The earliest date of the CV: `YYYY`, `YYYY-MM` or `YYYY-MM-DD`."""

    def __post_init__(self) -> None:
        # A single string would otherwise be iterated by character.
        for name in ("like", "must", "nice", "ignore", "place", "languages", "where", "source"):
            names = getattr(self, name)
            object.__setattr__(self, name, (names,) if isinstance(names, str) else tuple(names or ()))
        object.__setattr__(self, "weights", dict(self.weights or {}))


@dataclass(frozen=True, slots=True)
class Requirement:
    """One requirement of an ad: a clause, or a choice of entities."""

    options: tuple[Entity, ...]
    """The entities that it names."""
    need: Need
    share: float
    """Its fraction of the points for requirements. An ad's shares add up to 1."""
    must: bool
    proficiency: str | None
    name: str
    id: str
    """Names it in a mark. It has none of the ad's text."""
    kind: ClauseKind
    years: float | None

    @property
    def key(self) -> str:
        return self.options[0].key if self.options else self.id

    @property
    def is_key(self) -> bool:
        """Only key requirements are judged. The others have no share until a recruiter marks them."""
        return self.share > 0


@dataclass(frozen=True, slots=True)
class Assessment:
    """The result of one requirement for one candidate."""

    requirement: str
    entity: str
    """The requirement's key."""
    need: Need
    points: float
    possible: float
    via: str | None = None
    """The entity of the requirement that the evidence names."""
    evidence: str | None = None
    """The CV's own sentence."""
    shortfall: str | None = None
    """What falls short, such as "2 of 5 years" or "expired in 2019"."""


@dataclass(frozen=True, slots=True)
class ScoreComponent:
    """One of the terms that add up to a score."""

    name: str
    points: float
    possible: float
    """0 for a deduction, whose `points` are 0 or less."""
    reason: str


class Fit(StrEnum):
    STRONG = "strong"
    GOOD = "good"
    WEAK = "weak"
    POOR = "poor"
    NOT_SCORED = "not scored"
    """The tagger cannot read the CV, so its points say nothing about the person."""


@dataclass(frozen=True, slots=True)
class Match:
    """A candidate for an ad, or an ad for a candidate. The score runs from 0 to 100."""

    id: str
    name: str
    title: str
    score: float
    fit: Fit
    parts: tuple[ScoreComponent, ...]
    met: tuple[Assessment, ...]
    related: tuple[Assessment, ...]
    missing: tuple[Assessment, ...]
    ruled_out: tuple[str, ...] = ()
    """Why a shortlist with these preferences leaves the candidate out. Only `why` returns such a match."""
    reservations: tuple[str, ...] = ()
    """Why a match with a strong one's score is only good."""
