"""`skill_gap` lists exactly the requirements that `why` does not mark as met."""

from talentgraph.records import Document, DocumentKind

AD = "Payroll Clerk\nRequirements\n- 5+ years of payroll\n- Accounts payable\n- Excel\n- Fluent German"
CVS = {
    "junior": "Ana Ruiz\nExperience\nPayroll Clerk, Acme, 2023 - 2024\nRan the payroll.\nGerman (A1)",
    "senior": "Bo Lind\nExperience\nPayroll Clerk, Acme, 2010 - 2024\nRan the payroll. Paid suppliers.",
}


def list_gaps(graph, candidate):
    rows = graph.query("skill_gap", ad="job", candidate=candidate)
    assert graph.browsing.run_cached_query("skill_gap", ad="job", candidate=candidate) == rows
    match = graph.why("job", candidate)
    gaps = sorted(row["missing"] for row in rows)
    assert gaps == sorted(item.requirement for item in (*match.related, *match.missing))
    return " ".join(gaps)


def test_years_proficiency_and_saved_marks_count_as_they_do_in_why(graph):
    graph.ingest(Document(DocumentKind.AD, "job", AD), "ad")
    graph.ingest([Document(DocumentKind.CV, id, text) for id, text in CVS.items()], "cv")
    assert all(word in list_gaps(graph, "junior") for word in ("payroll", "German", "Excel"))
    assert "payroll" not in list_gaps(graph, "senior")
    graph.ads.save_preferences("job", ignore=["Excel"])
    assert "Excel" not in list_gaps(graph, "junior")
