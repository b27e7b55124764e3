"""Outlook messages, old workbooks, XML, and the exports of CV builders, boards and LinkedIn."""

import io
import json
from datetime import date

import msgforge
import pytest
import xlwt

from talentgraph.ingest.files import read_files
from talentgraph.records import Document, DocumentKind
from tests.support.sample_files import (
    CV,
    build_plain_pdf,
    build_zip,
    read_document,
    read_failure,
    write_and_read,
)

AD = DocumentKind.AD
ROWS = [["Job ID", "Title", "Description", "Posted"], [17, "Café cook", "You cook.", date(2025, 3, 4)]]


def build_outlook_message(directory, body, attachments):
    message = msgforge.Message(subject="Application", text_body=body, to=[("hr@example.org", "HR")])
    for name, content in attachments.items():
        (directory / name).write_bytes(content)
        message.attach(directory / name)
    message.save(directory / "built.msg")
    return (directory / "built.msg").read_bytes()


def build_xls():
    workbook, file = xlwt.Workbook(), io.BytesIO()
    sheet, hidden = workbook.add_sheet("Jobs"), workbook.add_sheet("Old")
    hidden.visibility = 1
    for row_index, row in enumerate(ROWS):
        for column_index, value in enumerate(row):
            style = xlwt.easyxf(num_format_str="DD/MM/YYYY" if isinstance(value, date) else "General")
            for each in (sheet, hidden):
                each.write(row_index, column_index, value, style)
    workbook.save(file)
    return file.getvalue()


def build_ods():
    def format_cell(value):
        attributes = {
            int: f'"float" office:value="{value}"',
            date: f'"date" office:date-value="{value}"',
            str: '"string"',
        }[type(value)]
        return f"<table:table-cell office:value-type={attributes}><text:p>{value}</text:p></table:table-cell>"

    rows = "".join(f"<table:table-row>{''.join(map(format_cell, row))}</table:table-row>" for row in ROWS)
    return build_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<document><table:table table:name="Jobs">{rows}</table:table></document>',
        }
    )


def test_an_outlook_message_gives_its_attachments_or_else_its_own_text(tmp_path):
    content = build_outlook_message(
        tmp_path, "Please see my CV.", {"cv.pdf": build_plain_pdf(), "a.xls": b""}
    )
    cv, empty, body = write_and_read(tmp_path, "m.msg", content)
    assert (cv.name, empty.code, body.status) == ("Ana Silva", "input_file_empty", "skipped")
    assert read_document(tmp_path, "pasted.msg", build_outlook_message(tmp_path, CV, {})).text == CV
    assert read_failure(tmp_path, "cut.msg", content[:1500]).status == "failed"


AD_FILES = {
    "jobs.xls": build_xls(),
    "jobs.ods": build_ods(),
    "page.xls": "<table>" + "".join("<tr><td>" + "<td>".join(map(str, row)) for row in ROWS),
    "indeed.xml": '<?xml version="1.0" encoding="ISO-8859-1"?><source><job><title>Café cook</title>'
    "<referencenumber>17</referencenumber><date>Tue, 04 Mar 2025 10:00:00 GMT</date>"
    "<description><![CDATA[<p>You cook.</p>]]></description></job></source>".encode("latin-1"),
    "jobs.rss": '<rss version="2.0"><channel><item><guid>17</guid><title>Café cook</title>'
    "<description>You cook.</description><pubDate>2025-03-04</pubDate></item></channel></rss>",
    "personio.xml": "<workzag-jobs><position><id>17</id><name>Café cook</name><jobDescriptions>"
    "<jobDescription><value>You cook.</value></jobDescription></jobDescriptions>"
    "<createdAt>2025-03-04</createdAt></position></workzag-jobs>",
    "other.xml": '<export><vacancies><vacancy id="17"><JobTitle>Café cook</JobTitle><Body>You cook.</Body>'
    "<Posted>2025-03-04</Posted></vacancy></vacancies></export>",
    "hr.xml": '<PositionOpening xmlns="http://www.hr-xml.org/3"><DocumentID>17</DocumentID><PositionProfile>'
    "<PositionTitle>Café cook</PositionTitle><PositionFormattedDescription><Content>You cook.</Content>"
    "</PositionFormattedDescription><PositionPeriod/><ValidFrom>2025-03-04</ValidFrom></PositionProfile>"
    "</PositionOpening>",
    "lever.json": '[{"id": 17, "text": "Café cook", "createdAt": 1741082400000,'
    ' "lists": [{"content": "You cook."}]}]',
    "workday.json": '{"jobPostingInfo": {"jobReqId": "17", "title": "Café cook",'
    ' "jobDescription": "<p>You cook.</p>", "startDate": "2025-03-04"}}',
}


@pytest.mark.parametrize("name", AD_FILES)
def test_an_ad_is_the_same_in_every_format(tmp_path, name):
    ad = read_document(tmp_path, name, AD_FILES[name], AD, source="s")
    assert (ad.id, ad.text, ad.fields["posted"]) == ("s:17", "Café cook\nYou cook.", "2025-03-04")


LINKEDIN_TABLES = {
    "Profile.csv": "First Name,Last Name,Geo Location\nIda,Marsh,Leeds\n",
    "Email Addresses.csv": "Email Address,Primary\nold@postbox.example,No\nida@postbox.example,Yes\n",
    "Positions.csv": "Company Name,Title,Description,Started On,Finished On\n"
    "Tarn Ltd,Analyst,Reports in Tableau.,2020-03,\n",
    "messages.csv": "FROM,TO,CONTENT\nA friend,Me,See you on Friday.\n",
    "Jobs/Saved Jobs.csv": "Title,Description\nCook,See you on Friday.\n",
}
CV_FILES = {
    "linkedin.zip": build_zip(LINKEDIN_TABLES),
    "reactive.json": json.dumps(
        {
            "basics": {"name": "Ida Marsh", "email": "ida@postbox.example", "location": "Leeds"},
            "sections": {
                "experience": {
                    "items": [
                        {"company": "Tarn Ltd", "position": "Analyst", "period": "2020-03 – present"}
                        | {"description": "<p>Reports in Tableau.</p>"},
                        {"company": "Fell plc", "hidden": True},
                    ]
                },
                "references": {"items": [{"name": "Bo Li"}]},
            },
        }
    ),
    "europass.xml": """<SkillsPassport xmlns="http://europass.cedefop.europa.eu/Europass"><LearnerInfo>
        <Identification><PersonName><FirstName>Ida</FirstName><Surname>Marsh</Surname></PersonName>
        <ContactInfo><Address><Contact><Municipality>Leeds</Municipality></Contact></Address>
        <Email><Contact>ida@postbox.example</Contact></Email></ContactInfo></Identification>
        <WorkExperienceList><WorkExperience><Period><From year="2020" month="--03"/></Period>
        <Position><Label>Analyst</Label></Position><Activities>&lt;p&gt;Reports in Tableau.&lt;/p&gt;
        </Activities><Employer><Name>Tarn Ltd</Name></Employer></WorkExperience></WorkExperienceList>
        </LearnerInfo></SkillsPassport>""",
    "hr-xml-2.xml": """<Resume xmlns="http://ns.hr-xml.org/2007-04-15"><StructuredXMLResume><ContactInfo>
        <PersonName><FormattedName>Ida Marsh</FormattedName></PersonName><ContactMethod>
        <InternetEmailAddress>ida@postbox.example</InternetEmailAddress><PostalAddress>
        <Municipality>Leeds</Municipality></PostalAddress></ContactMethod></ContactInfo><EmploymentHistory>
        <EmployerOrg><EmployerOrgName>Tarn Ltd</EmployerOrgName><PositionHistory><Title>Analyst</Title>
        <Description>Reports in Tableau.</Description><StartDate><YearMonth>2020-03</YearMonth></StartDate>
        </PositionHistory></EmployerOrg></EmploymentHistory></StructuredXMLResume></Resume>""",
    "hr-xml-3.xml": """<Candidate xmlns="http://www.hr-xml.org/3" xmlns:oa="urn:oa"><CandidatePerson>
        <PersonName><oa:GivenName>Ida</oa:GivenName><FamilyName>Marsh</FamilyName></PersonName>
        <Communication><oa:URI>ida@postbox.example</oa:URI><Address><oa:CityName>Leeds</oa:CityName>
        </Address></Communication></CandidatePerson><CandidateProfile><EmploymentHistory><EmployerHistory>
        <OrganizationName>Tarn Ltd</OrganizationName><PositionHistory><PositionTitle>Analyst</PositionTitle>
        <EmploymentPeriod><StartDate><FormattedDateTime>2020-03-01</FormattedDateTime></StartDate>
        </EmploymentPeriod><oa:Description>Reports in Tableau.</oa:Description></PositionHistory>
        </EmployerHistory></EmploymentHistory></CandidateProfile></Candidate>""",
}


def check_cv(results):
    [cv] = [result for result in results if isinstance(result, Document)]
    assert (cv.name, cv.fields) == ("Ida Marsh", {"email": "ida@postbox.example", "location": "Leeds"})
    assert cv.text == "Ida Marsh\n\nExperience\nAnalyst, Tarn Ltd\n2020-03 – present\nReports in Tableau."


@pytest.mark.parametrize("name", CV_FILES)
def test_a_cv_is_the_same_in_every_format(tmp_path, name):
    check_cv(write_and_read(tmp_path, name, CV_FILES[name]))


def test_an_unzipped_linkedin_archive_is_one_cv(tmp_path):
    (tmp_path / "Jobs").mkdir()
    for name, content in LINKEDIN_TABLES.items():
        (tmp_path / name).write_text(content)
    check_cv(read_files([tmp_path], DocumentKind.CV))


def test_a_linkedin_archive_needs_no_profile_and_its_articles_are_no_cvs(tmp_path):
    files = {name: content for name, content in LINKEDIN_TABLES.items() if name != "Profile.csv"}
    files["Articles/Articles/a.html"] = "<html><h1>Ida Marsh</h1><p>My career in ten lessons"
    results = write_and_read(tmp_path, "archive.zip", build_zip(files))
    [cv] = [result for result in results if isinstance(result, Document)]
    assert "Experience" in cv.text and "lessons" not in cv.text


def test_broken_xml_fails_and_an_external_entity_is_not_read(tmp_path):
    assert read_failure(tmp_path, "cut.xml", CV_FILES["europass.xml"][:300]).code == "xml_invalid"
    (tmp_path / "secret.txt").write_text("swordfish")
    entity = f'<!DOCTYPE cv [<!ENTITY e SYSTEM "{(tmp_path / "secret.txt").as_uri()}">]>'
    assert (
        "swordfish" not in read_document(tmp_path, "a.xml", f"{entity}<cv><text>Welder &e;</text></cv>").text
    )


def test_europass_education_skills_and_languages_are_read(tmp_path):
    sections = """<EducationHistory><EducationOrganizationAttendance><OrganizationName>Fell College
        </OrganizationName><EducationDegree><DegreeName>BSc</DegreeName></EducationDegree>
        </EducationOrganizationAttendance></EducationHistory><PersonQualifications><PersonCompetency>
        <CompetencyID>deu</CompetencyID><Score><ScoreText>B2</ScoreText></Score></PersonCompetency>
        </PersonQualifications><Skills><PersonCompetency><CompetencyName>SQL</CompetencyName>
        </PersonCompetency></Skills></CandidateProfile>"""
    cv = read_document(tmp_path, "cv.xml", CV_FILES["hr-xml-3.xml"].replace("</CandidateProfile>", sections))
    assert cv.text.endswith("Education\nBSc, Fell College\n\nSkills\nSQL\n\nLanguages\nGerman, B2")
