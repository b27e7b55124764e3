import pytest

from talentgraph.text.fields import is_protected_field, parse_typed_field

VALUES = {
    "number": {
        "£38,000": 38000, "61k": 61000, "$ 72.5K": 72500, "45.000 €": 45000, "EUR 45 000": 45000,
        "52.500": 52500,
        "3.125": 3.125, "1,5": 1.5, "$120,000.50": 120000.5, "1.234,56 €": 1234.56, "₹12,00,000": 1200000,
        "£1.2m": 1200000, "£40,000 p.a.": 40000, "£450/day": 450, "60k+": 60000,
        "5 years": 5, "-3": -3, "0": 0,
    },
    "range": {"55-60k": 55000, "£40,000 to £45,000": 40000, "50,000-60k": 50000},
    "duration": {"4 weeks": 28, "One month": 30, "3 months' notice": 90, "Immediately": 0, "ten days": 10},
    "boolean": {"Yes": True, "FALSE": False},
    "date": {"2027-03-01": "2027-03-01"},
    "text": {
        text: text
        for text in ("00123", "+44 7700 900100", "3m", "Tier 2", "1.2.3", "9" * 20, "nan", "555-0100")
    },
}  # fmt: skip


@pytest.mark.parametrize("type", VALUES)
def test_values_are_typed(type):
    fields = {text: parse_typed_field(text) for text in VALUES[type]}
    assert {text: (field.type, field.value) for text, field in fields.items()} == {
        text: (type, value) for text, value in VALUES[type].items()
    }


def test_protected_columns_are_told_from_others():
    protected = [
        "Sex",
        "Gender identity",
        "DateOfBirth",
        "D.O.B.",
        "Age band",
        "Race/Ethnicity",
        "Nationality",
        "eeo.veteran",
    ]
    others = [
        "Stage",
        "Manager",
        "Languages",
        "Agency",
        "Work permit",
        "Essex office",
        "Health and safety card",
        "Package",
    ]
    assert [name for name in protected + others if is_protected_field(name, "x")] == protected
    assert all(
        is_protected_field("Q7", value) for value in ("Female", "männlich", "Married", "White British")
    )
    assert not any(is_protected_field("Owner", value) for value in ("Christian", "White", "MS", "Single"))


def test_protected_columns_are_detected_in_other_languages():
    protected = [
        "Geschlecht",
        "Geburtsdatum",
        "Staatsangehörigkeit",
        "Âge",
        "État civil",
        "Fecha de nacimiento",
    ]
    protected += ["Género", "Płeć", "Leeftijd", "Kön", "Età", "Пол", "性别"]
    others = [
        "Gehalt",
        "Kündigungsfrist",
        "Préavis",
        "Salario",
        "Alternative e-mail",
        "ETA",
        "Kontakt",
        "Полное имя",
    ]
    assert [name for name in protected + others if is_protected_field(name, "x")] == protected
