"""The records of an external classification of skills and occupations."""

from dataclasses import dataclass
from enum import StrEnum


class Pillar(StrEnum):
    SKILL = "skill"
    OCCUPATION = "occupation"


@dataclass(frozen=True, slots=True)
class Concept:
    uri: str
    pillar: Pillar
    name: str
    aliases: tuple[str, ...] = ()
    description: str = ""

    @property
    def labels(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)
