"""`jobs` reuses an ad's query only while the ad and its entities' subtypes are unchanged."""

from tests.support.extractions import link_entities, make_ad_extraction, make_cv_extraction, write_extractions


def test_jobs_agrees_with_why_after_each_change(graph, store):
    def score_pair(candidate):
        [job] = graph.jobs(candidate)
        assert job.score == graph.why("job", candidate).score
        return job.score

    write_extractions(
        store,
        make_ad_extraction("job", "SQL", "Welding"),
        make_cv_extraction("ana", "tuning slow queries", "Python"),
        make_cv_extraction("ben", "Welding"),
    )
    scores = [score_pair("ana")]
    score_pair("ben")
    assert score_pair("ana") == scores[0]
    link_entities(store, "KIND_OF", "tuning slow queries", "SQL")
    scores.append(score_pair("ana"))
    write_extractions(store, make_ad_extraction("job", "SQL", "Python"))
    scores.append(score_pair("ana"))
    assert scores[0] < scores[1] < scores[2]
