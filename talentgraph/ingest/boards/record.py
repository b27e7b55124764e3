"""Reads values from loosely typed JSON, XML or microdata by dotted paths."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from talentgraph.ingest.text_cleaning import clean_text


@dataclass(frozen=True, slots=True)
class Record:
    """Nested dictionaries, in which any step of a path can be null, missing or a list."""

    data: Any

    def __getitem__(self, paths: str | tuple[str, ...]) -> str:
        """Return the strings and numbers at the first of `paths` that has any, joined."""
        for path in [paths] if isinstance(paths, str) else paths:
            if text := join_unique(self.get_texts(path), "; "):
                return text
        return ""

    def get_values(self, path: str) -> list[Any]:
        items = [self.data]
        for step in path.split("."):
            children = [item.get(step) for item in items if isinstance(item, dict)]
            items = [item for value in children for item in (value if isinstance(value, list) else [value])]
        return [item for item in items if item is not None]

    def get_texts(self, path: str) -> list[str]:
        return [str(value) for value in self.get_values(path) if type(value) in (str, int, float)]

    def get_children(self, path: str) -> list["Record"]:
        return [Record(value) for value in self.get_values(path)]

    def get_child_texts(self, path: str, *columns: str) -> list[tuple[str, ...]]:
        """Return the texts at `columns` for each child at `path`."""
        return [tuple(child[column] for column in columns) for child in self.get_children(path)]

    def is_false(self, path: str) -> bool:
        return any(value is False for value in self.get_values(path))

    def choose_by_true_flag(self, choices: Mapping[str, str]) -> str:
        """Return the first value of `choices` whose key is the path of a true flag, or ""."""
        return next((choice for path, choice in choices.items() if True in self.get_values(path)), "")


def join_unique(parts: Iterable[str], separator: str = ", ") -> str:
    return separator.join(dict.fromkeys(filter(None, (clean_text(part).strip() for part in parts))))
