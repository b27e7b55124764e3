"""Converts a CV in Europass XML or HR-XML to JSON Resume. The paths cover all their versions."""

import re
from typing import Any, cast

from lxml.etree import _Element as Element

from talentgraph.ingest.readers.office_xml import get_attribute
from talentgraph.text.language import get_language_name

RESUME_PATH = (
    "descendant-or-self::*[LearnerInfo or StructuredXMLResume or NonXMLResume or CandidatePerson]"
    "[not(ancestor::*[CandidatePerson])]"
)
_CONTACT = "(LearnerInfo/Identification | CandidatePerson | StructuredXMLResume/ContactInfo)"
_BASICS = {
    "name": f"{_CONTACT}/PersonName/*[self::GivenName or self::FirstName or self::FamilyName"
    f" or self::Surname] ; {_CONTACT}/PersonName/FormattedName",
    "email": f"({_CONTACT}//*[self::Email or self::InternetEmailAddress or self::URI[contains(., '@')]])[1]",
    "phone": f"({_CONTACT}//FormattedNumber | {_CONTACT}//Telephone/Contact)[1]"
    f" ; ({_CONTACT}//*[DialNumber])[1]/*[self::CountryDialing or self::AreaDialing or self::DialNumber]",
    "label": "LearnerInfo/Headline/Description/Label",
    "summary": ".//ExecutiveSummary | .//Objective | self::*[not(.//PositionHistory)]//TextResume",
}
_LOCATION = {
    "city": f"({_CONTACT}//Municipality | {_CONTACT}//CityName)[1]",
    "region": f"({_CONTACT}//Region | {_CONTACT}//CountrySubDivisionCode)[1]",
    "countryCode": f"({_CONTACT}//CountryCode | {_CONTACT}//Address//Country/Code)[1]",
}
_PERIOD = "(. | Period | EmploymentPeriod | AttendancePeriod | Degree/DatesOfAttendance)"
_DATES = {
    "startDate": f"{_PERIOD}/*[self::From or self::StartDate] ; ../EmploymentPeriod/StartDate",
    "endDate": f"{_PERIOD}/*[self::To or self::EndDate] ; ../EmploymentPeriod/EndDate ; .//DegreeDate",
}
# For each section: the path of its items, and the paths of an item's values.
_SECTIONS = {
    "work": (
        ".//WorkExperience | .//PositionHistory",
        {
            "position": "Position/Label | Title | PositionTitle",
            "name": "Employer/Name | ../EmployerOrgName | ../OrganizationName ; OrgName",
            "summary": "Activities | Description",
        },
    ),
    "education": (
        ".//EducationList/Education | .//SchoolOrInstitution | .//EducationOrganizationAttendance",
        {
            "studyType": "Title | .//DegreeName ; ProgramName | Degree/@degreeType",
            "area": "Field/Label | .//DegreeMajor/Name | .//DegreeMajor/ProgramName",
            "institution": "Organisation/Name | .//SchoolName | OrganizationName",
            "courses": "Activities | .//OccupationalSkillsCovered",
        },
    ),
    "skills": (
        ".//Skills/*[Description] | .//Competency | .//PersonCompetency[CompetencyName]"
        " | .//DigitalSkill | .//QualificationSummary",
        {"name": "Description | @name | CompetencyName ; self::*[not(*)]"},
    ),
    "languages": (
        ".//MotherTongue | .//ForeignLanguage | .//Languages/Language | .//PrimaryLanguageCode"
        " | .//PersonCompetency[not(CompetencyName)]",
        {
            "language": "Description/Label ; Description/Code | LanguageCode | CompetencyID"
            " ; self::*[not(*)]",
            "fluency": "(.//SpokenInteraction | .//ScoreText)[1]",
        },
    ),
    "certificates": (
        ".//LicenseOrCertification | .//Certification | .//License | .//Certificate",
        {"name": "Name | CertificationName | LicenseName | Title"},
    ),
    "projects": (".//Achievement | .//Project", {"name": "Title", "description": "Description"}),
}


def convert_xml_resume(resume: Element) -> dict[str, Any]:
    """Convert `resume`, whose tags must have no namespace."""
    converted: dict[str, Any] = {
        "basics": _select_texts_by_xpath(resume, _BASICS)
        | {"location": _select_texts_by_xpath(resume, _LOCATION)}
    }
    for name, (item_path, value_paths) in _SECTIONS.items():
        items = cast(list[Element], resume.xpath(item_path))
        converted[name] = [
            _select_texts_by_xpath(item, value_paths | _DATES) | {"tag": item.tag} for item in items
        ]
    for item in converted["languages"]:
        item["language"] = get_language_name(item["language"])
        if item["tag"] in ("MotherTongue", "PrimaryLanguageCode"):
            item["fluency"] = "native"
    return converted


def _select_texts_by_xpath(element: Element, paths: dict[str, str]) -> dict[str, str]:
    return {name: select_text_by_xpath(element, path) for name, path in paths.items()}


def select_text_by_xpath(element: Element, paths: str, separator: str = " ") -> str:
    """Return the text at the first of the XPaths in `paths`, which ";" separates, that has any."""
    for path in paths.split(";"):
        nodes = cast(list[Element | str], element.xpath(path))
        if text := separator.join(filter(None, map(_get_node_text, nodes))):
            return text
    return ""


def _get_node_text(node: Element | str) -> str:
    if isinstance(node, str):
        return str(node)
    if year := get_attribute(node, "year"):
        return "-".join([year, *re.findall(r"\d\d", get_attribute(node, "month"))[:1]])
    text = "\n".join(filter(None, (str(part).strip() for part in node.itertext())))
    return f"+{text.lstrip('+')}" if text and node.tag == "CountryDialing" else text
