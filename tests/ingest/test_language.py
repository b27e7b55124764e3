import json
from dataclasses import replace

import pytest

from talentgraph.ingest.documents import make_document
from talentgraph.ingest.language import NOT_ENGLISH_NOTE
from talentgraph.pipeline.migrations.runner import apply_migrations
from talentgraph.pipeline.submissions import repository
from talentgraph.records import Document, DocumentKind
from talentgraph.text.language import detect_language, get_language_name
from tests.support.extractions import write_extractions

FOREIGN = {
    "German": (
        "Softwareentwickler (m/w/d)\nSie entwickeln unsere Anwendungen mit Java und Spring "
        "Boot. Wir erwarten ein abgeschlossenes Studium und sehr gute Deutschkenntnisse."
    ),
    "French": (
        "Comptable confirmé\nVous assurez la gestion des comptes clients et préparez les "
        "déclarations fiscales. Une expérience de trois ans sur SAP est exigée."
    ),
    "Spanish": (
        "Buscamos enfermera con experiencia en cuidados intensivos para turno de noche. Se "
        "requiere título universitario."
    ),
    "Italian": (
        "Cerchiamo un project manager con esperienza nel settore retail e ottima conoscenza di "
        "Excel e Power BI."
    ),
    "Portuguese": (
        "Procuramos analista de dados com experiência em SQL e Python para trabalhar em nossa "
        "equipe no Porto."
    ),
    "Dutch": (
        "Wij zoeken een ervaren chauffeur met rijbewijs C. Je bent flexibel en hebt geen "
        "probleem met vroege diensten."
    ),
    "Swedish": (
        "Vi söker en erfaren sjuksköterska till vår mottagning i Malmö. Du har svensk "
        "legitimation och körkort."
    ),
    "Polish": (
        "Poszukujemy programisty Python ze znajomością Django i PostgreSQL. Oferujemy pracę "
        "zdalną oraz opiekę medyczną."
    ),
    "Finnish": (
        "Etsimme kokenutta kirjanpitäjää vakituiseen työsuhteeseen. Edellytämme sujuvaa suomen kielen taitoa."
    ),
    "Turkish": "En az üç yıl deneyimli, iyi derecede İngilizce bilen muhasebe uzmanı arıyoruz.",
    "Indonesian": (
        "Kami mencari staf administrasi yang teliti dan mampu menggunakan Microsoft Office dengan baik."
    ),
    "Vietnamese": "Tuyển lập trình viên Java có hai năm kinh nghiệm, làm việc tại Hà Nội.",
    "Russian": ("Ищем разработчика Python с опытом работы с Django, PostgreSQL и Docker от трёх лет."),
    "Greek": "Ζητείται λογιστής με πενταετή εμπειρία και άριστη γνώση αγγλικών.",
    "Arabic": "مطلوب مهندس مدني لديه خبرة خمس سنوات في إدارة المشاريع وبرنامج AutoCAD",
    "Hebrew": "דרוש מפתח תוכנה עם ניסיון של שלוש שנים בפיתוח Java",
    "Hindi": "हमें तीन साल के अनुभव वाले लेखाकार की आवश्यकता है जिसे Tally का ज्ञान हो",
    "Thai": "รับสมัครพนักงานบัญชี มีประสบการณ์อย่างน้อยสองปี ใช้ Excel ได้ดี",
    "Chinese": "招聘后端工程师，要求三年以上Java开发经验，熟悉MySQL和Redis。",
    "Japanese": "Pythonでの開発経験が3年以上あるエンジニアを募集しています。",
    "Korean": "Java 개발 경력 3년 이상의 백엔드 개발자를 모집합니다.",
    "German CV": (
        "Max Müller\nBERUFSERFAHRUNG\n2019-2023 Senior Software Engineer, Siemens AG\nEntwicklung "
        "von Microservices mit Java, Spring Boot, Docker, Kubernetes\nAUSBILDUNG\nBachelor "
        "Informatik\nKENNTNISSE\nPython, SQL, Git, Scrum\nSPRACHEN\nDeutsch, Englisch"
    ),
}
ENGLISH = [
    "numpy pandas sklearn matplotlib seaborn xgboost keras pytorch jupyter scipy",
    (
        "Kubernetes, Terraform, Ansible, Grafana, Istio, Vue, Nuxt, Laravel, Symfony, Jira, "
        "Figma, Kotlin, Django"
    ),
    "Nurse",
    "Sous chef de partie",
    "Chef de partie, à la carte, sous vide, mise en place, garde manger, pâtisserie",
    "José García Muñoz\nSão Paulo\nUniversidade Federal do Rio de Janeiro\nPython, SQL",
    "SAP FICO MM SD ABAP HANA BW CRM SRM WM QM PP",
    (
        "Ana Ionescu\nUniversitatea Politehnica din București\nData engineer at Banca "
        "Transilvania, Cluj-Napoca\nSkills: Python, Spark"
    ),
    ("Translator of Russian (русский язык) and Chinese (普通话) wanted for our Zürich office."),
    "BLS ACLS PALS NRP TNCC Epic Cerner Meditech Pyxis Alaris",
    "Java J2EE JSP JDBC Hibernate Maven JUnit Mockito Log4j JBoss Tomcat WebLogic",
    "Иван Петров\nPython, Django, SQL",
    "王小明\n北京大学\nData analyst: SQL, Tableau",
    "Müller Schäfer GmbH, München\nKubernetes, Grafana, Kafka, Jenkins, Ansible",
]


@pytest.mark.parametrize("language", FOREIGN)
@pytest.mark.parametrize("change_case", [str, str.upper])
def test_another_language_is_noted(language, change_case):
    assert make_document(DocumentKind.AD, "id", change_case(FOREIGN[language])).notes == (NOT_ENGLISH_NOTE,)


@pytest.mark.parametrize("text", ENGLISH)
def test_tools_names_and_borrowed_words_are_not_another_language(text):
    assert make_document(DocumentKind.CV, "id", text).notes == ()
    assert detect_language(text) in ("en", None)


@pytest.mark.parametrize("language", FOREIGN)
def test_foreign_language_is_identified(language):
    assert get_language_name(detect_language(FOREIGN[language])) == language.removesuffix(" CV")


def test_bilingual_document_is_english():
    english = "You prepare the accounts of our clients and file their tax returns with SAP."
    assert detect_language(f"{FOREIGN['French']}\n{english}") == "en"


def test_nodes_store_the_language(graph):
    texts = {"de": FOREIGN["German CV"], "en": "Payroll clerk with five years of Excel.", "short": "Nurse"}
    graph.ingest([Document(DocumentKind.CV, id, text) for id, text in texts.items()], "cv")
    graph.ingest(Document(DocumentKind.AD, "fr", FOREIGN["French"]), "ad")
    rows = graph.cypher("MATCH (d:Ad|Candidate) RETURN d.id AS id, d.language AS language")
    languages = {row["id"]: row["language"] for row in rows}
    assert languages == {"de": "de", "en": "en", "fr": "fr", "short": None}


def test_foreign_document_loads_with_a_note_in_every_report(graph, cli, tmp_path):
    [result] = graph.ingest(Document(DocumentKind.CV, "max", FOREIGN["German CV"]), "cv")
    assert (result.status, result.reason) == ("added", NOT_ENGLISH_NOTE)
    (tmp_path / "ad.txt").write_text(FOREIGN["French"])
    row = json.loads(cli("ingest", "ads", tmp_path, "--json").stdout)
    assert (row["status"], row["reason"]) == ("added", NOT_ENGLISH_NOTE)
    assert NOT_ENGLISH_NOTE in cli("ingest", "ads", tmp_path).stderr


def test_migration_adds_the_language_to_nodes_and_extractions(graph, store):
    english = "Payroll clerk with five years of Excel."
    header = "Ana Ruiz\nana.ruiz@example.org\n"
    documents = [
        make_document(DocumentKind.CV, "de", FOREIGN["German CV"]),
        make_document(DocumentKind.CV, "en", english),
        make_document(DocumentKind.CV, "merged", header + english, origin="en.txt"),
        make_document(DocumentKind.CV, "merged-es", header + FOREIGN["Spanish"], origin="es.txt"),
        make_document(DocumentKind.AD, "ad", english),
    ]
    write_extractions(
        store,
        *(
            replace(extraction, facts=replace(extraction.facts, language=None))
            for extraction in graph.context.extract(documents)
        ),
    )
    query = "MATCH (d:Ad|Candidate) RETURN d.id AS id, d.language AS language, d.unscorable AS unscorable"
    assert {row["language"] for row in store.read(query)} == {None}
    for _ in range(2):
        apply_migrations(store, 10)
        assert {row["id"]: (row["language"], row["unscorable"]) for row in store.read(query)} == {
            "de": ("de", True),
            "en": ("en", None),
            "merged": ("en", None),
            "ad": ("en", None),
        }
    stored = repository.read_extractions(store.read, ["cv:en", "cv:merged-es"])
    assert {key: extraction.facts.language for key, extraction in stored.items()} == {
        "cv:en": "en",
        "cv:merged-es": "es",
    }
    assert stored["cv:en"].document.digest == documents[1].digest
