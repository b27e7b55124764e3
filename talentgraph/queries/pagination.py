"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

ItemT = TypeVar("ItemT")


@dataclass(frozen=True)
class ResultPage(Generic[ItemT]):
    items: list[ItemT]
    total: int | None
    """`None` for a ranking, which is computed only up to the requested page."""
    next_offset: int | None

    @classmethod
    def from_slice(cls, offset: int, items: list[ItemT], total: int) -> Self:
        end = offset + len(items)
        return cls(items, total, end if end < total else None)

    @classmethod
    def from_sequence(cls, all_items: Sequence[ItemT], offset: int, limit: int) -> Self:
        return cls.from_slice(offset, list(all_items[offset : offset + limit]), len(all_items))
