"""The shipped structure model. These tests guard against regressions, and do not measure accuracy."""

from datetime import date

import pytest

from talentgraph.nlp.structure.parser import StructureParser

CV_DATE = date(2027, 1, 8)


@pytest.fixture(scope="module")
def parser():
    return StructureParser()


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b", "•", "a" * 5000], ids=lambda text: ascii(text[:5]))
def test_text_without_content_has_no_positions(parser, text):
    assert parser.parse_career(text, CV_DATE).positions == ()


def test_cv_longer_than_a_window_is_parsed_to_its_end(parser):
    entry = "Data Analyst, Northwind Ltd\tJan 2015 – Aug 2019\n• Built weekly sales reports.\n"
    career = parser.parse_career("Maren Okafor\nExperience\n" + entry * 500, CV_DATE)
    assert [position.title for position in career.positions] == ["Data Analyst"] * 500
