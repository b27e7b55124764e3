"""The frozen records that the packages exchange. They depend on no model or storage."""

import hashlib
import json
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from enum import StrEnum
from typing import Any, NamedTuple, Self, TypeAlias

from talentgraph.career import Career
from talentgraph.errors import InputError, TalentGraphError
from talentgraph.facts import Facts
from talentgraph.text.language import ENGLISH

PropertyValue: TypeAlias = str | int | float | bool | list[str] | list[int] | list[float]
"""The types of a node or edge property."""

CV_SEPARATOR = "\n\n\f\n\n"
"""Separates the CVs in a candidate's text. No cleaned text contains a form feed."""
MAX_CLOCK_SKEW_SECONDS = 300


def is_future_timestamp(timestamp: float) -> bool:
    """Return whether `timestamp` is ahead of now by more than any clock skew. NaN is."""
    return not timestamp <= time.time() + MAX_CLOCK_SKEW_SECONDS


class DocumentKind(StrEnum):
    AD = "ad"
    CV = "cv"

    @classmethod
    def from_name(cls, name: str) -> Self:
        if name not in list(cls):
            raise InputError(
                "unknown_document_kind", 'There is no kind "{name}"; choose "ad" or "cv".', name=name
            )
        return cls(name)

    @property
    def noun(self) -> str:
        """What a message calls a stored document of this kind."""
        return "ad" if self is DocumentKind.AD else "candidate"


class Label(StrEnum):
    TITLE = "title"
    TECHNICAL_SKILL = "technical_skill"
    SOFT_SKILL = "soft_skill"
    LANGUAGE = "language"
    FIELD_OF_STUDY = "field_of_study"
    EDUCATION_LEVEL = "education_level"


# Calling the enum takes several times as long, and a shortlist asks for thousands of labels.
_LABELS_BY_VALUE = {label.value: label for label in Label}


class Need(StrEnum):
    """How strongly an ad requires a mention. In a CV, `REQUIRED` is claimed and `NOT_NEEDED` denied."""

    REQUIRED = "required"
    PREFERRED = "preferred"
    NOT_NEEDED = "not_needed"


class ClauseKind(StrEnum):
    SKILL = "skill"
    EXPERIENCE = "experience"
    CREDENTIAL = "credential"
    EDUCATION = "education"
    LANGUAGE = "language"


PROFICIENCY_LEVELS = ("basic", "intermediate", "advanced", "fluent", "native")
"""The proficiency levels of a language, in ascending order."""


class IngestStatus(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    DUPLICATE = "duplicate"
    QUEUED = "queued"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class OriginalFile:
    """The file that a document was read from. It is in Base64, since queues and exports are JSON."""

    name: str
    base64: str = field(repr=False)

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> Self:
        return cls(name, b64encode(content).decode())

    @property
    def content(self) -> bytes:
        return b64decode(self.base64)


@dataclass(frozen=True, slots=True)
class Document:
    """An ad or a CV as it was read. `text` holds the title too, so that it is tagged."""

    kind: DocumentKind
    id: str
    text: str
    title: str = ""
    name: str = ""
    """The person's name, in a CV that states one."""
    fields: Mapping[str, PropertyValue] = field(default_factory=dict)
    """Metadata from the source: company, location, url, posted, email and so on."""
    origin: str = ""
    """The file and line, or the address, that it came from."""
    notes: tuple[str, ...] = ()
    """Warnings for the user about how it was read."""
    read_at: float = field(default_factory=time.time, compare=False)
    """Of two versions of one id, the one read later wins. A time in the future counts as now."""
    is_name_inferred: bool = field(default=False, compare=False)
    """Whether rules found `name` in the text, as opposed to a column or a caller giving it."""
    applied_to: tuple[str, ...] = field(default=(), compare=False)
    """The ids or titles of the ads that a CV applied to. They are not part of its content."""
    updated: str = field(default="", compare=False)
    """The date that its source gives it, as `YYYY-MM-DD`. It is no part of `digest`."""
    original_file: OriginalFile | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        if is_future_timestamp(self.read_at):
            object.__setattr__(self, "read_at", time.time())

    @property
    def own_date(self) -> date:
        """`updated`, or else the day on which it was read."""
        read_date = date.fromtimestamp(self.read_at)
        return min(date.fromisoformat(self.updated), read_date) if self.updated else read_date

    @property
    def digest(self) -> str:
        """A hash of the content, which detects a changed version."""
        content = [self.title, self.name, self.text, sorted(self.fields.items())]
        return hashlib.sha256(json.dumps(content).encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class Span:
    """A labelled character range; `text[start:end]` is its exact wording."""

    start: int
    end: int
    label: str
    confidence: float = field(default=1.0, compare=False)

    def shift_offsets(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset, self.label, self.confidence) if offset else self


class EntityKey(NamedTuple):
    """The parts of an entity's key, which `str` joins."""

    label: Label
    form: str
    """The normalized wording."""

    @classmethod
    def parse(cls, key: str) -> Self:
        label, _, form = key.partition(":")
        return cls(_LABELS_BY_VALUE[label], form)

    def __str__(self) -> str:
        return f"{self.label}:{self.form}"


@dataclass(frozen=True, slots=True)
class Entity:
    """The canonical form of all wordings of a skill, title or the like. `EntityKey` parses its key."""

    key: str
    name: str
    level: int | None = None
    """The ISCED level of an education level, which orders them."""
    base_name: str | None = field(default=None, repr=False)
    """The name before a user renamed it."""

    @property
    def phrase(self) -> str:
        """The text that represents the entity in scores and links. A rename does not change it."""
        return self.base_name or self.name

    @property
    def label(self) -> Label:
        return _LABELS_BY_VALUE[self.key.partition(":")[0]]


@dataclass(frozen=True, slots=True)
class Mention:
    """A span, with the entity that it names and what the document says of it."""

    start: int
    end: int
    entity: Entity
    confidence: float = 1.0
    need: Need = Need.REQUIRED
    choice: int | None = None
    """Shared by the alternatives of one requirement, as in "Python or R"."""
    proficiency: str | None = None
    """A language's stated level."""
    last_used: str | None = None
    """The last month of the CV's job that contains it: `YYYY-MM`, or `present`."""


@dataclass(frozen=True, slots=True)
class EntityEdge:
    """The aggregate of one document's mentions of one entity."""

    entity: Entity
    starts: list[int]
    ends: list[int]
    need: Need = Need.REQUIRED
    choice: int | None = None
    proficiency: str | None = None
    last_used: str | None = None

    @classmethod
    def from_mentions(cls, mentions: Sequence[Mention]) -> Self:
        """Aggregate `mentions`. Required overrides preferred, and a sole requirement an alternative."""
        strongest = min(
            mentions, key=lambda mention: (mention.need is not Need.REQUIRED, mention.choice is not None)
        )
        return cls(
            min(
                (mention.entity for mention in mentions),
                key=lambda entity: (len(entity.phrase), entity.phrase),
            ),
            [mention.start for mention in mentions],
            [mention.end for mention in mentions],
            strongest.need,
            strongest.choice,
            next((mention.proficiency for mention in (strongest, *mentions) if mention.proficiency), None),
            # "present" sorts after every date.
            max((mention.last_used for mention in mentions if mention.last_used), default=None),
        )


@dataclass(frozen=True, slots=True)
class RequirementClause:
    """One requirement of an ad; `text[start:end]` is its exact wording."""

    start: int
    end: int
    kind: ClauseKind = ClauseKind.SKILL
    need: Need = Need.REQUIRED
    years: float | None = None
    """The minimum that it asks for."""
    importance: float = 1.0
    """The probability that a hiring manager screens on it."""


def serialize_clauses(clauses: Sequence[RequirementClause]) -> str:
    """Return the `clauses` property of an `Ad` node. It is JSON, because Neo4j has no nested values."""
    return json.dumps(list(map(asdict, clauses)))


def deserialize_clauses(serialized: str | None) -> tuple[RequirementClause, ...]:
    """Parse the `clauses` property of an `Ad` node, which is `None` until an older ad is retagged."""
    return tuple(
        RequirementClause(**row | {"kind": ClauseKind(row["kind"]), "need": Need(row["need"])})
        for row in json.loads(serialized or "[]")
    )


def is_scorable(language: str | None, claims: Sequence[EntityEdge | Mention]) -> bool:
    """Return whether the tagger could read a document that has this `language` and these `claims`."""
    return language in (None, ENGLISH) and bool(claims)


@dataclass(frozen=True, slots=True)
class Extraction:
    """The mentions and facts extracted from a document. `facts` become properties of its node."""

    document: Document
    mentions: tuple[Mention, ...]
    facts: Facts = field(default_factory=Facts)
    profile: tuple[float, ...] = ()
    """The document's topic as a unit vector; empty if it mentions no title, skill or field."""
    tagger: str = ""
    """Identifies the model that found the mentions."""
    clauses: tuple[RequirementClause, ...] = ()
    """An ad's requirements, in text order. They do not overlap."""
    career: Career = field(default_factory=Career)

    @property
    def edges(self) -> list[EntityEdge]:
        """One edge for each entity that is asked for or claimed, in the order of the text."""
        mentions_by_key: dict[str, list[Mention]] = {}
        for mention in self.mentions:
            if mention.need is not Need.NOT_NEEDED:
                mentions_by_key.setdefault(mention.entity.key, []).append(mention)
        return [EntityEdge.from_mentions(mentions) for mentions in mentions_by_key.values()]


@dataclass(frozen=True, slots=True)
class IngestResult:
    """The result for one input: a line of the ingest report."""

    id: str
    status: IngestStatus
    reason: str = ""
    origin: str = ""
    code: str = ""
    parameters: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """`code` and `parameters` are those of the error, if an interface can add a remedy to `reason`."""

    @classmethod
    def from_error(
        cls, id: str, error: TalentGraphError, origin: str, status: IngestStatus = IngestStatus.FAILED
    ) -> Self:
        return cls(id, status, str(error), origin, error.code, error.parameters)
