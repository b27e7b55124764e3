"""Rebuild grouping's list of common words from the taxonomies, ads and CVs in a data directory.

python scripts/build_vocabulary.py DATA
"""

import gzip
import json
import re
import sys
import textwrap
from collections import Counter
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from talentgraph.nlp import grouping
from talentgraph.nlp.grouping.alias_tables import load_alias_table
from talentgraph.nlp.grouping.variants import MIN_MISSPELLING_CHARS
from talentgraph.records import Label
from talentgraph.text import lexicon

WORD = re.compile(r"(?<![\w.@/])[A-Za-z]+(?![\w@]|\.\w)")
TAXONOMIES = [
    "esco/skills_en*",
    "esco/occupations_en*",
    "esco/ISCOGroups_en*",
    "cip/*.csv*",
    "onet/Occupation*",
]
TWO_LETTERS = "a ad an as at be by do go he if in is it me my no of on or so to up we"
HEADER = (
    "# Ordinary words, as `scripts/build_vocabulary.py` finds them in job ads, CVs, ESCO, O*NET and CIP.\n"
)


def read_text(path: Path) -> str:
    return (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()


def find_common_words(data_directory: Path) -> set[str]:
    paths = [path for pattern in TAXONOMIES for path in (data_directory / "taxonomy").glob(pattern)]
    taxonomy_counts = Counter(
        word for path in paths for word in WORD.findall(re.sub(r"http\S+?,", " ", read_text(path)))
    )
    document_counts: Counter[str] = Counter()
    for path in (*data_directory.glob("ads/*/*.jsonl*"), *data_directory.glob("cvs/*/*.jsonl*")):
        for line in read_text(path).split("\n"):
            document_counts.update(set(WORD.findall(json.loads(line)["text"])) if line else ())

    def is_common(word: str) -> bool:
        upper, title = word.upper(), word.capitalize()
        if len(word) < 6 and document_counts[upper] > max(
            3 * document_counts[word] + 3, document_counts[title]
        ):
            return False
        min_count = 1 if len(word) > 3 else 5
        in_taxonomies = (
            taxonomy_counts[word] >= 2 * min_count and taxonomy_counts[word] > 2 * taxonomy_counts[upper]
        )
        # People's own text has typing errors, which only the dictionary tells from rare words.
        is_frequent = document_counts[word] >= (2 if lexicon.is_english_word(word) else 12) * min_count**2
        return in_taxonomies or (
            is_frequent and document_counts[word] > max(document_counts[upper], document_counts[title] / 6)
        )

    return {
        word
        for word in taxonomy_counts | document_counts
        if word.islower() and len(word) > 2 and is_common(word)
    }


def find_words_near_aliases() -> set[str]:
    """Return the dictionary words one edit from an alias word, which would pass for misspellings."""
    words = sorted(
        {word for label in Label for alias in load_alias_table(label).by_phrase for word in alias.split()}
    )
    dictionary = read_text(Path(lexicon.__file__).with_name("words.txt.gz")).split()
    long_words = (word for word in dictionary if len(word) >= MIN_MISSPELLING_CHARS and word not in words)
    return {
        word for word in long_words if process.extractOne(word, words, scorer=OSA.distance, score_cutoff=1)
    }


if __name__ == "__main__":
    vocabulary = find_common_words(Path(sys.argv[1])) | find_words_near_aliases() | set(TWO_LETTERS.split())
    output_path = Path(grouping.__file__).with_name("data") / "vocabulary.txt"
    output_path.write_text(HEADER + textwrap.fill(" ".join(sorted(vocabulary)), 110) + "\n", encoding="utf-8")
