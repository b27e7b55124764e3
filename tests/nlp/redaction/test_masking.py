import pytest

from talentgraph.ingest.documents import make_document
from talentgraph.nlp.redaction.masking import mask_personal_data
from talentgraph.records import Document, DocumentKind

BODY = (
    "Data Engineer\nSkills: Ruby, Swift, Julia, Python\nLanguages: German, English\n"
    "Baker, Crumbs, 2015 - 2019"
)


def list_unmasked_words(text, name=""):
    masked = mask_personal_data(Document(DocumentKind.CV, "test", text, name=name))
    assert len(masked) == len(text)
    return masked.split()


DETAILS = """\
ana.ruiz@example.com
ana.ruiz [at] example.com
Email: ana(dot)ruiz(AT)example(dot)com
Email: ana@example.com | Phone: +44 20 7946 0123 | linkedin.com/in/ana-python
Tel. (555) 010-2345 · https://example.com/java?x=1 · www.example.org
E: ana@example.com  M: 07700 900123
GitHub: rustacean
LinkedIn | GitHub | 555-010-2345
12 Java Street, Leeds, LS1 4AB
Address: 4 Mill Lane, Leeds
Austin, TX 78701
Nationality: German
NATIONALITY - French and Polish
**Nationality:** Basque
Nationality\tGerman
Nationality German
Nationality: German, Gender: Female, Age: 34
Citizenship: Dutch. Marital status: married.
German citizen
Dual French/Spanish national
Sex: M | Date of birth: 12/03/1980 | Religion: none
D.O.B. 3 March 1980
Born on March 3, 1980 in Lyon, France.
Born in Poland in 1980.
Age 52
52 years old
Female, 34, German, married
French, 38, single
Married with two children.
Mother of three.
Proud mother of two boys.
29-year-old female, Spanish citizen.
I am a woman, aged 45, from Poland.
Pronouns: she/her
(he/him)
I am a 34-year-old German woman.
I am French.
I'm 52 years old and married.
She is a Polish national."""


@pytest.mark.parametrize(
    "details", [*DETAILS.splitlines(), "Personal details\nNationality:\nGerman\nGender:\nMale"]
)
def test_personal_details_are_fully_masked(details):
    assert list_unmasked_words(f"{details}\n{BODY}") == BODY.split()
    if "TX" not in details and "38" not in details:
        assert list_unmasked_words(f"{BODY}\n\n{details}") == BODY.split()


@pytest.mark.parametrize(
    "name", ["Ruby Baker", "Julia Swift", "José O'Neil-Díaz", "Li Na", "Will May", "Ruby"]
)
@pytest.mark.parametrize(
    "header", ["{}", "Name: {}", "Ms. {} (she/her)", "Mr {} | a@example.com", "**Dr {}**"]
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_name_is_masked_and_its_homonym_skill_is_kept(name, header, case):
    assert list_unmasked_words(f"{header.format(case(name))}\n{BODY}", name) == BODY.split()


@pytest.mark.parametrize(
    "template",
    [
        "{first} {last}, Data Engineer",
        "{last}, {first}\nData Engineer",
        "{first}\n{last}\nData Engineer",
        "{first} J. {last}\nData Engineer",
        "Profile\n{first} is an engineer. {He} likes {his} work, and teams trust {him}.",
        "Profile\n{Mr} {last} led the team. {first}'s code is in Ruby and Swift.",
        "Profile\nHello, I'm {first} and I write Ruby on Rails.\nRegards,\n{first}",
        "Profile\nTalks by {first} {last} on Swift. Ruby is my main language.",
        "Profile\nColleagues say that {first} writes well. Working with {first} was a joy.",
    ],
)
def test_masked_text_is_independent_of_the_person(template):
    ruby = template.format(first="Ruby", last="Swift", He="She", his="her", him="her", Mr="Ms")
    omar = template.format(first="Omar", last="Haddad", He="He", his="his", him="him", Mr="Mr.")
    assert list_unmasked_words(ruby, "Ruby Swift") == list_unmasked_words(omar, "Omar Haddad")


@pytest.mark.parametrize(
    "text",
    [
        "MS Excel, Ms Word, ASP.NET/C#, Socket.io, Node.js/React, HIS",
        "Nurse 01.2015 - 03.2019, 2015-01 - 2019-03, 03-2015 - 04-2019, 2001 2002 2003",
        "ISO 9001 14001 45001; budget of 1 200 000 000",
        "Mobile: Swift, Kotlin\nWeb: react, vue\nGitHub: Actions and Pages\nEmail: Outlook",
        "German teacher; native German speaker; German, French",
        "Built single sign-on and age verification for the male ward",
        "Project name: Kafka migration",
        "Taught children aged 5 to 11 and 12-year-olds",
        "Taught English national curriculum",
    ],
)
def test_skills_and_dates_are_kept(text):
    assert list_unmasked_words(f"Experience\n{text}", "Ana Ruiz") == ["Experience", *text.split()]


def test_an_ad_is_unchanged():
    text = "Write to Mr Baker at jobs@example.com. Nationality: any."
    assert mask_personal_data(Document(DocumentKind.AD, "test", text, name="Baker")) == text


def test_user_name_is_masked_with_an_icon_that_ocr_read_as_letters():
    assert list_unmasked_words(f"Ana Ruiz\tin aruiz\t© aruiz\n{BODY}", "Ana Ruiz") == BODY.split()


def test_uppercase_pronouns_are_masked_but_abbreviations_are_kept():
    assert list_unmasked_words("SHE LED HER TEAM") == ["LED", "TEAM"]
    assert list_unmasked_words("Knows HIM and SHE audits") == ["Knows", "HIM", "and", "SHE", "audits"]


@pytest.mark.parametrize(
    "number",
    [
        "612 345 678",
        "138 0013 8000",
        "(11) 98765-4321",
        "+44 – 7700 – 900123",
        "555–123–4567",
        "030/12345678",
        "+685 7234 5891",
        "91 98765 43210",
    ],
)
def test_phone_number_found_by_ingestion_is_masked(number):
    document = make_document(DocumentKind.CV, "test", f"Ana Ruiz\n{number}\n{BODY}")
    assert document.fields["phone"] == number
    assert mask_personal_data(document).split() == BODY.split()


def test_adjacent_phone_numbers_are_masked():
    assert (
        list_unmasked_words(f"020 7946 0958 07700 900123\n555-123-4567/555-123-4568\n{BODY}") == BODY.split()
    )


def test_phone_field_of_the_source_is_masked_in_the_text():
    document = Document(DocumentKind.CV, "test", f"{BODY}\n91 23 45 67", fields={"phone": "9123 4567"})
    assert mask_personal_data(document).split() == BODY.split()
