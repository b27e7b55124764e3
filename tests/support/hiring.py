"""Two ads and three CVs, for the tests of applications, ads, fields, alerts and the bias report."""

from talentgraph.ingest.documents import make_document
from talentgraph.records import DocumentKind

ADS = {
    "data": ("Data Engineer", "You need Python and SQL to build our data pipelines."),
    "nurse": ("Staff Nurse", "You need experience in wound care and triage."),
}
CVS = {
    "ana": "Ana Ruiz\nData Engineer\nExperience\nData Engineer, Acme, 2018 - present\n"
    "Built data pipelines in Python and SQL.\nSkills: Python, SQL",
    "bo": "Bo Lind\nAnalyst\nSkills: SQL, Excel",
    "cy": "Cy Moss\nDeveloper\nSkills: Python, Rust",
}
EXPORT = """\
ID;Name;Resume;Category;Expected salary;Notice;Work permit;Owner;Available;Gender;Date of birth;Job ID
1;Di Fox;Di Fox uses Python and SQL.;IT;£38,000;4 weeks;Yes;Kim;04/03/2027;Female;17/05/1990;data
2;Ed Roy;Ed Roy uses SQL.;IT;61k;3 months;No;Lee;25/03/2027;Male;02/01/1985;data
3;Flo Yu;Flo Yu uses Python.;Finance;Negotiable;Immediate;Yes;Kim;ASAP;Female;09/09/1999;
1;Di Fox;Di Fox uses Python and SQL.;IT;£38,000;4 weeks;Yes;Lee;04/03/2027;Female;17/05/1990;nurse
"""


def load_ads(graph):
    ads = [make_document(DocumentKind.AD, id, text, title=title) for id, (title, text) in ADS.items()]
    return graph.ingest(ads, "ad")


def load_cvs(graph, *ids, **options):
    return graph.ingest([make_document(DocumentKind.CV, id, CVS[id]) for id in ids or CVS], "cv", **options)


def read_board(graph, ad="data"):
    """Return the ids of the candidates in each stage that has any."""
    stages = graph.applications.get_board(ad).stages
    return {stage: sorted(item.candidate for item in items) for stage, items in stages.items() if items}
