import pytest

from talentgraph.career import Career, Credential, Education
from talentgraph.nlp.structure.linking import link_career_to_entities
from talentgraph.records import Document, DocumentKind, Extraction


def link_entries(**entries):
    return link_career_to_entities(
        Extraction(Document(DocumentKind.CV, "example", ""), (), career=Career(**entries))
    ).career


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(("held_year", "expected"), [(None, "expired"), (2015, "expired"), (2024, "held")])
def test_repeated_credential_is_expired_unless_it_was_renewed(step, held_year, expected):
    credentials = (
        Credential("CPA", year=held_year),
        Credential("Certified Public Accountant", "expired", year=2019),
    )
    assert [item.status for item in link_entries(credentials=credentials[::step]).credentials] == [expected]


def test_certificate_in_a_product_is_not_that_product():
    [credential] = link_entries(credentials=(Credential("Python"),)).credentials
    assert credential.key == "technical_skill:python certificate"


@pytest.mark.parametrize(("school", "level"), [("Lincoln High School", 3), ("Harvard Law School", None)])
def test_only_a_secondary_school_implies_a_level(school, level):
    assert link_entries(educations=(Education(school=school),)).educations[0].level == level
