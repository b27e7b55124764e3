"""Invariants that hold for arbitrary text."""

import json
import random
import re
from importlib.resources import files

import pytest

from talentgraph.nlp.redaction.masking import mask_personal_data
from talentgraph.records import Document, DocumentKind
from tests.nlp.parsing.markup import parse_marked_ad, parse_marked_cv

FRAGMENTS = [
    *["[Java]", "[t:Chef]", "[l:Thai]", "[e:BSc]", "[f:Art]", "[a\nb]", "[x. Y]", "[§]", "§", "İ", "\0"],
    *[" ", " ", " ", "\n", "\r\n", ", ", ". ", ":", "(", ")", "/", " - ", "•", "?", "**"],
    *["no", "not", " or ", "required", "a plus", "such as", "fluent", "promoted to", "Experience", "Skills"],
    *["2019", "99/2019", "0/0/00", "Jan", "since ", "present", "5 years", "Ruby", "Baker", "Age", "a@b.co"],
]


def test_any_text_keeps_its_mentions_and_its_length():
    rng = random.Random(0)
    for _ in range(1500):
        marked = "".join(rng.choices(FRAGMENTS, k=rng.randrange(25)))
        for parse in (parse_marked_ad, parse_marked_cv):
            extraction, expected = parse(marked, name="Ruby Baker")
            assert len(extraction.mentions) == len(expected)
            assert (extraction.facts.years or 0) >= 0
        assert len(mask_personal_data(extraction.document)) == len(extraction.document.text)


@pytest.mark.parametrize(
    "unit", ["a", " ", "1-", "([Java] ", "[Java], a b, ", "[t:Chef] 2019 - 2020 ", "not very "]
)
def test_a_long_repetitive_text_is_read_to_its_end(unit):
    marked = unit * (30_000 // len(unit)) + "\n\nNo experience with [Go] needed."
    for parse in (parse_marked_ad, parse_marked_cv):
        extraction, _ = parse(marked)
        assert extraction.mentions[-1].need == "not_needed"
    assert mask_personal_data(extraction.document).endswith("Go needed.")


def read_sample(name):
    return [json.loads(line) for line in (files("talentgraph") / "sample" / name).read_bytes().splitlines()]


def test_the_sample_has_distinct_readable_ids():
    ids = [row["id"] for row in read_sample("ads.jsonl") + read_sample("cvs.jsonl")]
    assert "data-engineer" in ids
    assert len(set(ids)) == len(ids) == 70
    assert all(re.fullmatch(r"[a-z-]+", id) for id in ids)


def test_each_sample_cv_reads_the_same_under_another_name_and_with_no_header():
    for row in read_sample("cvs.jsonl"):
        named = Document(DocumentKind.CV, "a", row["text"], row["title"], row["name"])
        body = row["text"].partition("\n\n")[2].replace(f"{row['name'].split()[0]} is", "Omar is")
        bare = Document(DocumentKind.CV, "b", f"{row['title']}\n\n{body}", row["title"], "Omar Haddad")
        assert mask_personal_data(named).split() == mask_personal_data(bare).split()
