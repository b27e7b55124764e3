import html

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from talentgraph.ingest.boards import BoardListing, derive_board_name
from talentgraph.ingest.boards.adapters import ADAPTERS
from talentgraph.ingest.boards.detection import detect_board_by_url
from talentgraph.ingest.boards.hosted_board import ApiAdapter
from talentgraph.ingest.boards.record import Record
from talentgraph.records import IngestStatus
from tests.support.board_server import GREENHOUSE, FakeResponse

GREENHOUSE_API = "https://boards-api.greenhouse.io/v1/boards/acme/jobs?content=true&pay_transparency=true"
WORKDAY_API = "https://acme.wd5.myworkdayjobs.com/wday/cxs/acme/External/jobs"
ORACLE = "https://abcd.fa.us2.oraclecloud.com"
SMARTRECRUITERS = "/v1/companies/Acme/postings"


@pytest.mark.parametrize(
    ("address", "api"),
    [
        ("https://boards.greenhouse.io/acme", GREENHOUSE_API),
        ("https://job-boards.greenhouse.io/acme/jobs/12?gh_src=x", GREENHOUSE_API),
        ("https://boards.greenhouse.io/embed/job_board/js?b=1&for=acme", GREENHOUSE_API),
        ("https://boards-api.greenhouse.io/v1/boards/acme/jobs", GREENHOUSE_API),
        ("https://jobs.lever.co/acme/", "https://api.lever.co/v0/postings/acme?mode=json"),
        (
            "https://api.lever.co/v0/postings/acme?group=team",
            "https://api.lever.co/v0/postings/acme?mode=json",
        ),
        ("https://jobs.eu.lever.co/acme", "https://api.eu.lever.co/v0/postings/acme?mode=json"),
        (
            "https://jobs.ashbyhq.com/Acme%20Co",
            "https://api.ashbyhq.com/posting-api/job-board/Acme%20Co?includeCompensation=true",
        ),
        ("https://acme.workable.com", "https://www.workable.com/api/accounts/acme?details=true"),
        (
            "https://apply.workable.com/acme/",
            "https://apply.workable.com/api/v1/widget/accounts/acme?details=true",
        ),
        (
            "https://careers.smartrecruiters.com/Acme",
            f"https://api.smartrecruiters.com{SMARTRECRUITERS}?limit=100",
        ),
        ("https://acme.wd5.myworkdayjobs.com/External", WORKDAY_API),
        ("https://acme.wd5.myworkdayjobs.com/en-US/External/job/York/Cook_R1?q=x", WORKDAY_API),
        (
            "https://wd1.myworkdaysite.com/en-US/recruiting/acme/External",
            "https://wd1.myworkdaysite.com/wday/cxs/acme/External/jobs",
        ),
        (
            f"{ORACLE}/hcmUI/CandidateExperience/en/sites/CX_1/job/7",
            f"{ORACLE}/hcmRestApi/resources/latest/recruitingCEJobRequisitions?onlyData=true"
            "&expand=requisitionList.secondaryLocations"
            "&finder=findReqs;siteNumber=CX_1,sortBy=POSTING_DATES_DESC,limit=100",
        ),
        ("https://acme.jobs.personio.de/job/7", "https://acme.jobs.personio.de/xml"),
        ("https://acme.jobs.personio.com/?language=en", "https://acme.jobs.personio.com/xml?language=en"),
        ("https://acme.bamboohr.com/careers/7", "https://acme.bamboohr.com/careers/list"),
        ("https://acme.recruitee.com/o/cook", "https://acme.recruitee.com/api/offers/"),
        ("https://acme.teamtailor.com/jobs", "https://acme.teamtailor.com/jobs.rss"),
        ("https://careers-acme.icims.com/jobs/search?ss=1", "https://careers-acme.icims.com/sitemap.xml"),
    ],
)
def test_careers_url_maps_to_the_api_url(address, api):
    assert detect_board_by_url(httpx.URL(address)).url == api
    assert derive_board_name(address) == derive_board_name(api)


@pytest.mark.parametrize(
    "address",
    [
        "https://www.workable.com/",
        "https://apply.workable.com/j/AB12",
        "https://jobs.lever.co.example.com/acme",
        "https://www.teamtailor.com/",
        "https://acme.bamboohr.com/login.php",
        "https://acme.wd5.myworkdayjobs.com/en-US",
        "https://cookie-policy-scripts.icims.com/acme/script.js",
        "https://example.com/careers/list",
    ],
)
def test_similar_url_is_no_ats_board(address):
    assert detect_board_by_url(httpx.URL(address)) is None


@pytest.mark.parametrize("escapes", [0, 1, 2])
def test_greenhouse_markup_reads_the_same_escaped_or_not(server, fetch_listing, escapes):
    content = "<p>R&amp;D in List&lt;T&gt;</p><ul><li>Python</li></ul>"
    for _ in range(escapes):
        content = html.escape(content)
    job = {
        "id": 7,
        "title": "Engineer",
        "content": content,
        "company_name": "Acme\ud83d Ltd",
        "location": {"name": "Leeds"},
        "absolute_url": "https://example.com/7",
        "first_published": "2026-03-04T09:00:00-05:00",
        "application_deadline": None,
        "pay_input_ranges": [{"min_cents": 2550, "max_cents": 3000, "currency_type": "GBP"}],
    }
    (ad,) = fetch_listing(server.add_route(GREENHOUSE, {"jobs": [job], "meta": {"total": 1}})).items
    assert server.requests[0].query == {"content": "true", "pay_transparency": "true"}
    assert (ad.id, ad.text) == ("greenhouse-acme:7", "Engineer\nR&D in List<T>\n\n- Python")
    assert ad.fields == {
        "board": "greenhouse-acme",
        "record_id": "7",
        "company": "Acme Ltd",
        "location": "Leeds",
        "url": "https://example.com/7",
        "posted": "2026-03-04",
        "pay": "25.50-30 GBP",
    }


def test_lever_is_followed_past_its_page_size_and_keeps_its_lists(server, fetch_listing):
    jobs = [
        {
            "id": f"id{number}",
            "text": "Nurse",
            "description": "<div>Join the ward.</div>",
            "lists": [{"text": "Nice to have", "content": "<li>Wound care</li>"}],
            "additional": "<div>We pay weekly.</div>",
            "categories": {"location": "York", "allLocations": ["York", "Hull"], "commitment": "Part-time"},
            "salaryRange": {"min": 30000, "max": 35000.0, "currency": "GBP", "interval": "per-year-salary"},
            "createdAt": 1772614800000,
            "workplaceType": "remote",
        }
        for number in range(5)
    ]
    url = server.add_route("/v0/postings/acme", lambda request: jobs[int(request.query.get("skip", 0)) :][:2])
    listing = fetch_listing(url, allowed="", source="ward")
    assert listing.is_complete
    assert listing.ids == [f"ward:id{number}" for number in range(5)]
    ad = listing.items[0]
    assert ad.text == "Nurse\nJoin the ward.\n\nNice to have\n- Wound care\n\nWe pay weekly."
    values = [ad.fields[name] for name in ("location", "pay", "posted", "employment_type", "remote")]
    assert values == ["York; Hull", "30000-35000 GBP per year salary", "2026-03-04", "Part-time", True]


def test_ashby_leaves_out_unlisted_jobs_and_takes_a_missing_id_from_the_link(server, fetch_listing):
    job = {
        "title": "Chef",
        "descriptionHtml": "<p>Cook.</p>",
        "jobUrl": "https://example.com/acme/u-1?utm_x=1",
    }
    jobs = [job, {**job, "id": "hidden", "isListed": False}]
    assert fetch_listing(server.add_route("/posting-api/job-board/acme", {"jobs": jobs})).ids == [
        "ashby-acme:u-1"
    ]


def test_workable_joins_the_locations_of_one_job(server, fetch_listing):
    job = {"shortcode": "A1", "title": "Driver", "description": "<p>Drive.</p>", "requirements": "<p>HGV</p>"}
    jobs = [{**job, "city": "York", "country": "UK"}, {**job, "city": "Hull", "country": "UK"}]
    (ad,) = fetch_listing(server.add_route("/api/accounts/acme", {"name": "Acme", "jobs": jobs})).items
    assert ad.text == "Driver\nDrive.\n\nRequirements\nHGV"
    assert (ad.fields["company"], ad.fields["location"]) == ("Acme", "Hull, UK; York, UK")


@pytest.fixture
def smartrecruiters_url(server):
    def list_jobs(request):
        jobs = [{"id": str(id), "name": "Clerk", "creator": {"name": "Ana Ruiz"}} for id in range(5)]
        return {"totalFound": 5, "content": jobs[int(request.query.get("offset", 0)) :][:2]}

    sections = {
        "jobDescription": {"title": "The job", "text": "<p>File.</p>"},
        "qualifications": {"title": "Qualifications", "text": "<p>Excel</p>"},
    }
    for id in range(5):
        server.add_route(f"{SMARTRECRUITERS}/{id}", {"active": id != 4, "jobAd": {"sections": sections}})
    return server.add_route(SMARTRECRUITERS, list_jobs)


def test_smartrecruiters_is_paged_and_each_text_fetched(fetch_listing, smartrecruiters_url):
    listing = fetch_listing(smartrecruiters_url, allowed="")
    assert listing.is_complete
    assert [ad.fields["record_id"] for ad in listing.items] == ["0", "1", "2", "3"]
    assert listing.items[0].text == "Clerk\nThe job\nFile.\n\nQualifications\nExcel"
    assert "Ana Ruiz" not in repr(listing.items)


@pytest.mark.parametrize(
    "later_page", [FakeResponse(status=500), "<html>Oops</html>", {"totalFound": 5, "content": []}]
)
def test_failed_page_keeps_earlier_jobs_in_an_incomplete_listing(
    server, fetch_listing, smartrecruiters_url, later_page
):
    list_jobs = server.pages[SMARTRECRUITERS]
    server.add_route(
        SMARTRECRUITERS, lambda request: later_page if "offset" in request.query else list_jobs(request)
    )
    listing = fetch_listing(smartrecruiters_url)
    assert (len(listing.ids), listing.is_complete) == (2, False)


def test_failed_description_affects_only_its_ad(server, fetch_listing, smartrecruiters_url):
    server.add_route(f"{SMARTRECRUITERS}/1", FakeResponse(status=500))
    listing = fetch_listing(smartrecruiters_url)
    assert (len(listing.ids), listing.is_complete) == (3, False)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (FakeResponse(status=404), "answered 404"),
        ("<html><h1>Down for maintenance</h1></html>", "is not JSON"),
        ('{"jobs": [{"id": 1, "title": "Co', "cut short"),
        ({"error": "no"}, "no list of jobs"),
        ({"jobs": []}, "No jobs were found"),
        ({"jobs": [None, 3]}, "neither an id nor a link"),
        ({"jobs": [{"id": 1, "content": "Cook."}], "meta": {"total": 2}}, "listed 1 of 2"),
    ],
)
def test_invalid_response_fails_with_its_cause(server, fetch_listing, response, cause):
    listing = fetch_listing(server.add_route(GREENHOUSE, response))
    assert not listing.is_complete
    assert cause in listing.items[-1].reason


def test_a_job_without_text_is_skipped_but_still_listed(server, fetch_listing):
    listing = fetch_listing(server.add_greenhouse_board({1: "Cook.", 2: None}))
    assert listing.items[1].status is IngestStatus.SKIPPED
    assert (len(listing.ids), listing.is_complete) == (2, True)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "text", "min"]), inner)
    ),
    max_leaves=4,
)
KEYS = [
    "title",
    "name",
    "text",
    "content",
    "description",
    "lists",
    "location",
    "salaryRange",
    "salary",
    "detail",
]


@pytest.mark.parametrize("adapter", [each for each in ADAPTERS if isinstance(each, ApiAdapter)])
@settings(derandomize=True, max_examples=15, deadline=None, suppress_health_check=list(HealthCheck))
@given(job=st.dictionaries(st.sampled_from(KEYS), JSON))
def test_arbitrary_json_values_never_fail_the_listing(adapter, job):
    listing = BoardListing("board", "s", "origin")
    listing.add_postings([adapter.parse_posting("1", Record(job))])
    assert (listing.ids, listing.is_complete) == (["s:1"], True)


@pytest.mark.parametrize(
    ("path", "response"),
    [
        (
            "/posting-api/job-board/a",
            {"jobs": [{"id": 1, "descriptionHtml": "Cook.", "isRemote": True, "workplaceType": "Hybrid"}]},
        ),
        ("/v0/postings/a", [{"id": 1, "description": "Cook.", "workplaceType": "hybrid"}]),
        (
            SMARTRECRUITERS,
            {"totalFound": 1, "content": [{"id": 1, "location": {"remote": True, "hybrid": True}}]},
        ),
    ],
)
def test_hybrid_job_is_stored_as_hybrid(server, fetch_listing, path, response):
    server.add_route(f"{SMARTRECRUITERS}/1", {"jobAd": {"sections": {"jobDescription": {"text": "Cook."}}}})
    (ad,) = fetch_listing(server.add_route(path, response)).items
    assert ad.fields["remote"] == "hybrid"
