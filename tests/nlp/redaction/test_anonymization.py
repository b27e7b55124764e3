import pytest

from talentgraph.career import Career
from talentgraph.nlp.redaction.anonymization import CvAnonymizer
from talentgraph.records import Document, DocumentKind, Extraction


def mask_sentence(employer, sentence):
    """Mask `sentence` for a CV in which the parser has found `employer` once."""
    document = Document(DocumentKind.CV, "a", f"{employer}, 2018 - 2023\n{sentence}")
    cv = Extraction(document, (), career=Career(identity_spans=((0, len(employer)),)))
    return CvAnonymizer([cv], "Ana Silva").mask_text(sentence)


@pytest.mark.parametrize(
    ("employer", "wording"),
    [
        ("Zendrix", "zendrix"),
        ("Zendrix/Quorvex", "Quorvex"),
        ("Marks & Spencer plc", "Marks and Spencer"),
        ("Marks & Spencer plc", "M&S"),
        ("The Harbour Group", "Harbour Group"),
        ("Nestlé UK", "Nestle"),
        ("Coca-Cola", "Coca Cola"),
        ("J.P. Morgan", "JPMorgan"),
        ("St. Mary's Hospital", "St Mary’s Hospital"),
        ("Global Freight (UK) Ltd", "Global Freight"),
        ("Bank of Ireland", "BoI"),
        ("Royal Mail Group", "Royal Mail"),
    ],
)
def test_an_employer_is_masked_in_its_other_spellings(employer, wording):
    assert mask_sentence(employer, f"Ran payroll for {wording} staff") == "Ran payroll for […] staff"


def test_an_employer_in_an_address_is_not_taken_for_a_common_word():
    assert "Zendrix" not in mask_sentence("Zendrix Systems", "Joined Zendrix early. ana@zendrix.example")


@pytest.mark.parametrize("employer", ["Target", "A&T", "Human Resources Solutions", "Pay Roll Ltd"])
def test_common_words_in_an_employers_name_are_kept(employer):
    sentence = "Met each target at the payroll and human resources desk"
    assert mask_sentence(employer, sentence) == sentence
