from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talentgraph.nlp.grouping import entity_for, list_candidate_keys
from talentgraph.nlp.grouping.abbreviations import load_abbreviation_senses
from talentgraph.nlp.grouping.alias_tables import parse_alias_file
from talentgraph.records import Label

TECHNICAL, SOFT, TITLE = Label.TECHNICAL_SKILL, Label.SOFT_SKILL, Label.TITLE
LANGUAGE, FIELD, LEVEL = Label.LANGUAGE, Label.FIELD_OF_STUDY, Label.EDUCATION_LEVEL

# The canonical name, then its variants.
SYNONYMS = [
    (
        TECHNICAL,
        "Microsoft Excel|MS Excel|excel|EXCEL|Microsoft® Excel™|MS-Excel|Excel 2016|Excel (advanced)",
    ),
    (TECHNICAL, "Microsoft PowerPoint|Power Point|MS powerpoint|PowerPoint 2007/2010"),
    (TECHNICAL, "JavaScript|JS|Java Script|javascript|ES6|Javascipt"),
    (TECHNICAL, "AWS|Amazon Web Services|aws|Amazon Web Services (AWS)|AWS (Amazon Web Services)"),
    (TECHNICAL, "PostgreSQL|Postgres|postgresql 14|POSTGRE SQL|PostgreSQL database"),
    (TECHNICAL, "Kubernetes|k8s|K8S|Kubernates"),
    (TECHNICAL, "Python|python3|Python 3.11|Python 3.x|Python programming|experience with Python"),
    (TECHNICAL, "C#|c#|C Sharp|C♯|C #|C# 10"),
    (TECHNICAL, "C++|c++|C++17|CPP|C ++"),
    (TECHNICAL, "C|c|C programming|C language|ANSI C"),
    (TECHNICAL, ".NET|.net|dotnet|.NET 8|.NET Framework|Dot Net"),
    (TECHNICAL, "Node.js|NodeJS|node js|Node"),
    (TECHNICAL, "React|ReactJS|react.js|React 18"),
    (TECHNICAL, "Microsoft Word|MS words|Word 2010"),
    (TECHNICAL, "NiFi|Apache NiFi|NiFi 1.12|Apache NiFi v2"),
    (TECHNICAL, "Kafka|Apache Kafka"),
    (TECHNICAL, "Photoshop|Adobe Photoshop|Photoshop CS6|Adobe Photoshop CC 2019"),
    (TECHNICAL, "Windows|Windows 10|Microsoft Windows XP|MS Windows"),
    (TECHNICAL, "CI/CD|CICD|ci-cd|CI / CD"),
    (TECHNICAL, "REST APIs|RESTful API|REST API's|restful apis"),
    (TECHNICAL, "Accounts payable|A/P|account payables|ACCOUNTS PAYABLE|purchase ledger"),
    (
        TECHNICAL,
        "Account reconciliation|reconciling accounts|account reconciliations|reconciliation of accounts",
    ),
    (
        TECHNICAL,
        "Project management|managing projects|project mgmt|Project Managment|project-management skills",
    ),
    (TECHNICAL, "Data visualization|data visualisation|DATA VISUALISATIONS"),
    (TECHNICAL, "Financial modeling|financial modelling"),
    (TECHNICAL, "Health and safety|Health & Safety|H&S"),
    (TECHNICAL, "CPR|CPR certified|cardiopulmonary resuscitation|valid CPR certificate|C.P.R."),
    (
        TECHNICAL,
        "Driver's license|driving licence|driver’s license|full UK driving licence",
    ),
    (TECHNICAL, "Forklift license|forklift licence|fork-lift certification"),
    (TECHNICAL, "MIG welding|GMAW|mig welding"),
    (TECHNICAL, "ISO 9001|ISO9001|iso 9001:2015|ISO-9001"),
    (TECHNICAL, "Kiln optimization|kiln optimisation|Optimising kilns|KILN OPTIMIZATION"),
    (SOFT, "Communication|communication skills|excellent communicator|Communicates effectively"),
    (SOFT, "Teamwork|team player|team-work|work as part of a team"),
    (SOFT, "Attention to detail|detail-oriented|eye for detail"),
    (SOFT, "Problem solving|problem-solving skills|Problem Solver"),
    (SOFT, "Organizational skills|organisational skills|well organised"),
    (TITLE, "Registered Nurse|RN|R.N.|registered nurses|Registered Nurse (RN)"),
    (TITLE, "Software Engineer|Senior Software Engineer|Sr. Software Engineer II|SWE"),
    (TITLE, "HR Manager|Human Resources Manager|Manager of Human Resources|HR Mgr"),
    (TITLE, "Front-End Developer|frontend developer|Front End Developer"),
    (TITLE, "Finance Director|Director of Finance|Director, Finance|Finance Director (Remote)"),
    (TITLE, "Chief Financial Officer|CFO"),
    (LANGUAGE, "English|eng|American English|fluent English|English (native)|English language|ENGLISH"),
    (LANGUAGE, "Portuguese|Brazilian Portuguese|Português"),
    (LANGUAGE, "Mandarin|Mandarin Chinese|Chinese (Mandarin)"),
    (LANGUAGE, "American Sign Language|ASL"),
    (FIELD, "Computer science|CS|Computer Sciences|Comp. Sci."),
    (FIELD, "Mathematics|maths|Math"),
    (
        LEVEL,
        "Bachelor's degree|B.S.|BSc|bachelor's|Bachelor’s|B.Sc. (Hons)|BA|Bachelor of Arts|4-year degree",
    ),
    (LEVEL, "Master's degree|M.S.|MSc|masters|MS degree|Master of Science|MEng|M.Ed."),
    (LEVEL, "Doctorate|PhD|Ph.D.|Ph. D|DPhil|doctoral degree|Doctor of Education"),
    (LEVEL, "MBA|M.B.A.|Master of Business Administration|Masters in Business Administration"),
    (LEVEL, "High school diploma|H.S. diploma|GED|high-school graduate"),
    (LEVEL, "A level|A-levels|A Level"),
]

DISTINCT = [
    (TECHNICAL, "Java|JavaScript|Java EE|TypeScript"),
    (TECHNICAL, "C|C#|C++|Objective-C|C4|F#"),
    (TECHNICAL, "R|R&D|R3|Ruby|Ruby on Rails|rail"),
    (TECHNICAL, "Angular|AngularJS|React|React Native"),
    (TECHNICAL, "SQL|MySQL|NoSQL|SQL Server|PL/SQL|T-SQL|PostgreSQL"),
    (TECHNICAL, "Windows|window|Windows Server"),
    (TECHNICAL, "Puppet|puppets|Spring|springs|Word|words"),
    (TECHNICAL, "Apache Spark|Adobe Spark|Web 2.0|web|NFPA 13|NFPA 25|802.3|802.11"),
    (TECHNICAL, "SAS|SaaS|Sass|SA|SAS 70|SAP"),
    (TECHNICAL, "AWS|AW|AWS Lambda|AWS certification"),
    (TECHNICAL, "ISO 9001|ISO 27001|ISO 14001|ISO"),
    (TECHNICAL, "Series 7|Series 63|Series 79|series"),
    (TECHNICAL, "Class A CDL|Class B CDL|CDL|driver's license|Class A license|Class B license"),
    (TECHNICAL, "OSHA|OSHA 10|OSHA 30"),
    (TECHNICAL, "ICD-9|ICD-10|SOC 1|SOC 2|S3|EC2"),
    (TECHNICAL, "security|securities|Security+|network|Network+"),
    (TECHNICAL, "accounts payable|accounts receivable|accounting|accounts|AR|PM"),
    (TECHNICAL, "Microsoft Project|project|Microsoft Office|office skills|Microsoft Access|access systems"),
    (TECHNICAL, "Google Analytics|analytics|Informatica|informatics|supervise|supervisee"),
    (TECHNICAL, "iOS|Cisco IOS|HTTP|HTTPS|POS|PO"),
    (TECHNICAL, "patient care|in-patient care|nursing|skilled nursing"),
    (TECHNICAL, "training materials|material training|testing equipment|equipment testing"),
    (TECHNICAL, "management training|training management|project management|product management"),
    (TECHNICAL, "hypertension|hypotension|statistics|STAT|AIDS|aid|customs|custom"),
    (TITLE, "Account Manager|Accounts Manager|Project Manager|Product Manager|PM|Manager|Assistant Manager"),
    (TITLE, "Senior Care Assistant|Care Assistant|Lead Generation Specialist|Generation Specialist"),
    (TITLE, "Professor|Assistant Professor|Vice President|Senior Vice President|President"),
    (TITLE, "Assistant Director|Director's Assistant|Assistant to the Director|Director"),
    (LANGUAGE, "English|English Sign Language|American Sign Language|British Sign Language"),
    (LANGUAGE, "Mandarin|Cantonese|Slovak|Slovenian|Malay|Malayalam|French|French Creole"),
    (FIELD, "Physics|Physical education|Electrical engineering|Electronic engineering|Engineering"),
    (LEVEL, "BS|MS|MBA|PhD|associate's|GCSE|A levels|JD|MD"),
]

LEVELS = {
    2: "GCSEs|O levels|NVQ Level 2|Realschulabschluss|5 GCSEs",
    3: "high school diploma|A-levels|Abitur|Baccalauréat|International Baccalaureate|NVQ 3|EQF level 4",
    4: "certificate|some college",
    5: "Associate of Applied Science|A.A.S.|HND|foundation degree|BTS|NVQ level 4",
    6: "degree|baccalaureate|BEng|Licenciatura|Laurea triennale|EQF 6|BS/MS|Honours Bachelor",
    7: "MBA|J.D.|PGCE|Laurea magistrale|Diplom|graduate degree|MS or PhD|Master of Laws",
    8: "PhD|Ed.D.|doctorate in physics|ISCED 8",
}


def to_parameters(table):
    return [pytest.param(label, row.split("|"), id=row.partition("|")[0]) for label, row in table]


@pytest.mark.parametrize(("label", "wordings"), to_parameters(SYNONYMS))
def test_synonyms_resolve_to_one_entity_with_the_canonical_name(label, wordings):
    entity = entity_for(label, wordings[0])
    assert entity.name == wordings[0]
    assert {wording: entity_for(label, wording) for wording in wordings} == dict.fromkeys(wordings, entity)


@pytest.mark.parametrize(("label", "wordings"), to_parameters(DISTINCT))
def test_distinct_concepts_have_distinct_keys(label, wordings):
    pairs = combinations(wordings, 2)
    assert [(a, b) for a, b in pairs if entity_for(label, a).key == entity_for(label, b).key] == []


@pytest.mark.parametrize("level", LEVELS)
def test_levels_follow_isced(level):
    wordings = LEVELS[level].split("|")
    assert {wording: entity_for(LEVEL, wording).level for wording in wordings} == dict.fromkeys(
        wordings, level
    )


@pytest.mark.parametrize(
    "wording", ["no degree", "Scrum Master", "MS Office", "higher education", "college prep"]
)
def test_non_qualification_has_no_level(wording):
    assert entity_for(LEVEL, wording).level is None


@pytest.mark.parametrize(
    ("label", "wording", "name"),
    [
        (TECHNICAL, "SQL QUERY TUNING", "SQL query tuning"),
        (TECHNICAL, "Gutter Cleaning", "Gutter cleaning"),
        (TECHNICAL, "reconciling vendor statements", "Vendor statement reconciliation"),
        (TECHNICAL, "Yardi Voyager", "Yardi Voyager"),
        (TECHNICAL, "HEDIS reporting", "HEDIS reporting"),
        (TECHNICAL, "cash mgmt", "Cash management"),
        (TITLE, "HEAD OF SALES", "Head of Sales"),
        (TITLE, "fraud & risk manager", "Fraud & Risk Manager"),
    ],
)
def test_unlisted_entity_gets_a_normalized_display_name(label, wording, name):
    assert entity_for(label, wording).name == name


@pytest.mark.parametrize(
    ("label", "wording", "key"),
    [
        (SOFT, "Python", "technical_skill:python"),
        (Label.TITLE, "Docker", "technical_skill:docker"),
        (Label.TITLE, "Illustrator", "title:illustrator"),
        (LANGUAGE, "Java", "technical_skill:java"),
        (SOFT, "customer service", "technical_skill:customer service"),
        (TECHNICAL, "leadership", "soft_skill:leadership"),
        (FIELD, "statistics", "field_of_study:statistics"),
        (TECHNICAL, "statistics", "technical_skill:statistics"),
        (TECHNICAL, "reliability", "technical_skill:reliability"),
        (TECHNICAL, "Thai", "technical_skill:thai"),
        (TITLE, "Publisher", "title:publisher"),
    ],
)
def test_only_an_unambiguous_alias_overrides_the_label(label, wording, key):
    assert entity_for(label, wording).key == key


def test_candidate_keys_start_with_listed_entities():
    assert list_candidate_keys("k8s")[0] == "technical_skill:kubernetes"
    assert list_candidate_keys("RN")[:2] == ["title:registered nurse", "technical_skill:rn license"]
    assert list_candidate_keys(" ... ") == []


@pytest.mark.parametrize("label", Label)
def test_aliases_are_unique_and_names_resolve_to_their_entities(label):
    meanings = {}
    for words, entry in parse_alias_file(label):
        assert meanings.setdefault("".join(words), entry.entity) == entry.entity, words
        assert entity_for(label, entry.entity.name) == entry.entity


def test_the_senses_of_an_abbreviation_differ():
    for (label, _), senses in load_abbreviation_senses().items():
        assert len({entity_for(label, sense) for sense, _ in senses}) == len(senses)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.sampled_from(Label), st.text(max_size=30) | st.text("aA1 ./()+#&-'s", max_size=12))
def test_surrounding_white_space_does_not_change_the_entity(label, wording):
    assert entity_for(label, f" {wording}\n") == entity_for(label, wording)


def test_a_very_long_wording_is_still_named():
    assert entity_for(TECHNICAL, "advanced " * 2000 + "rigging" + " skills" * 2000).label is TECHNICAL
