"""Rebuild the word lists of `talentgraph.text.lexicon`. Needs Faker, and Debian's wamerican and wbritish.

python scripts/build_lexicon.py
"""

import gzip
import importlib
import pkgutil
from collections.abc import Iterable
from pathlib import Path

import faker.providers.person

from talentgraph.text import lexicon

DICTIONARIES = [Path("/usr/share/dict/american-english"), Path("/usr/share/dict/british-english")]


def collect_faker_names(prefix: str) -> set[str]:
    names: set[str] = set()
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{locale.name}").Provider
        for attribute, value in vars(provider).items():
            if attribute.startswith(prefix) and isinstance(value, tuple | list | dict):
                names.update(name for name in value if isinstance(name, str))
    return names


def save_word_list(name: str, words: Iterable[str]) -> None:
    normalized = sorted(
        {word for word in map(lexicon.fold_case_and_accents, words) if word.isascii() and word.isalpha()}
    )
    path = Path(lexicon.__file__).with_name(f"{name}.txt.gz")
    path.write_bytes(gzip.compress("\n".join(normalized).encode(), mtime=0))


if __name__ == "__main__":
    entries = {word for path in DICTIONARIES for word in path.read_text("utf-8").split()}
    save_word_list("words", (word for word in entries if word.islower()))
    save_word_list("given_names", collect_faker_names("first_"))
    save_word_list(
        "proper_nouns", collect_faker_names("last_") | {word for word in entries if word.istitle()}
    )
