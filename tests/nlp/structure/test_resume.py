from talentgraph.career import Career
from talentgraph.nlp.structure.resume import render_json_resume
from talentgraph.records import Document, DocumentKind, Entity, Extraction, Mention


def render_example(name="", fields=None, **options):
    career = Career(name="Model Name", location="Leeds, UK")
    document = Document(DocumentKind.CV, "example", "SQL, not Go", name=name, fields=fields or {}, **options)
    mentions = (
        Mention(0, 3, Entity("technical_skill:sql", "SQL")),
        Mention(9, 11, Entity("technical_skill:go", "Go")),
    )
    return render_json_resume(Extraction(document, mentions, career=career))


def test_model_supplies_the_basics_that_the_document_lacks():
    assert render_example()["basics"] == {
        "name": "Model Name",
        "location": {"city": "Leeds", "region": "UK", "countryCode": "GB"},
    }


def test_model_overrides_a_name_that_rules_found():
    assert render_example("Locum Agency", is_name_inferred=True)["basics"]["name"] == "Model Name"


def test_columns_override_the_model():
    fields = {
        "location": "12 High Street, York, UK",
        "email": "ana@example.org; ana@example.com",
        "phone": 123,
    }
    assert render_example("Ana Silva", fields)["basics"] == {
        "name": "Ana Silva",
        "email": "ana@example.org",
        "phone": "123",
        "location": {"city": "York", "region": "UK", "countryCode": "GB"},
    }


def test_invalid_email_column_is_left_out():
    assert "email" not in render_example(fields={"email": "ask the agency"})["basics"]


def test_the_city_is_the_town_and_not_its_district():
    location = render_example(fields={"location": "Headingley, Leeds, UK"})["basics"]["location"]
    assert location == {"city": "Leeds", "region": "UK", "countryCode": "GB"}
