"""Each `serve_*` function imitates a vendor's board of the jobs `ids`, and returns its URL."""

import json
import re

import pytest

from tests.support.board_server import FakeResponse, build_sitemap

MARKUP = "<p>Fry &amp; bake.</p>"
WORKDAY = "/wday/cxs/acme/External"
ORACLE = "/hcmRestApi/resources/latest/recruitingCEJobRequisition"


def add_workday_details(server, ids):
    for id in ids:
        info = {
            "title": "Cook",
            "jobDescription": MARKUP,
            "location": "York",
            "additionalLocations": ["Hull"],
            "startDate": "2026-03-04",
            "externalUrl": f"https://example.com/{id}",
            "remoteType": "Hybrid",
        }
        server.add_route(f"{WORKDAY}/job/York/Cook_{id}", {"jobPostingInfo": info})


def make_workday_items(ids):
    return [
        {"title": "Cook", "externalPath": f"/job/York/Cook_{id}", "locationsText": "2 Locations"}
        for id in ids
    ]


def serve_workday(server, ids):
    def list_jobs(request):
        offset = request.body["offset"]
        assert request.body == {"appliedFacets": {}, "limit": 20, "offset": offset, "searchText": ""}
        return {"total": 0 if offset else len(ids), "jobPostings": make_workday_items(ids[offset:][:2])}

    add_workday_details(server, ids)
    return server.add_route(f"{WORKDAY}/jobs", list_jobs)


def serve_oracle(server, ids):
    def list_jobs(request):
        finder = dict(re.findall(r"(\w+)=(\w+)", request.query["finder"]))
        assert finder["siteNumber"] == "CX_1"
        job = {"Title": "Cook", "PostedDate": "2026-03-04", "PrimaryLocation": "York"}
        job |= {"WorkplaceTypeCode": "ORA_HYBRID", "secondaryLocations": [{"Name": "Hull"}]}
        jobs = [{"Id": id, **job} for id in ids[int(finder.get("offset", 0)) :][:2]]
        return {"items": [{"TotalJobsCount": len(ids), "requisitionList": jobs}]}

    def get_detail(request):
        assert re.fullmatch(r'ById;Id="\d+",siteNumber=CX_1', request.query["finder"])
        return {"items": [{"ExternalDescriptionStr": MARKUP, "ExternalQualificationsStr": "<p>HACCP</p>"}]}

    server.add_route(f"{ORACLE}s", list_jobs)
    server.add_route(f"{ORACLE}Details", get_detail)
    return server.make_url("/hcmUI/CandidateExperience/en/sites/CX_1/requisitions")


def serve_personio(server, ids):
    positions = "".join(
        f"""<position><id>{id}</id><name>Cook</name><office>York</office><subcompany>Acme</subcompany>
        <additionalOffices><office>Hull</office></additionalOffices><jobDescriptions><jobDescription>
        <name>Tasks</name><value><![CDATA[{MARKUP}]]></value></jobDescription></jobDescriptions>
        <salaryInformation><min>20.00</min><max>25.00</max><currencyCode>EUR</currencyCode><type>hourly</type>
        </salaryInformation><createdAt>2026-03-04T09:00:00+00:00</createdAt></position>"""
        for id in ids
    )
    return server.add_route("/xml", f'<?xml version="1.0"?>\n<workzag-jobs>{positions}</workzag-jobs>')


def serve_bamboohr(server, ids):
    for id in ids:
        opening = {"description": MARKUP, "datePosted": "2026-03-04", "compensation": "£14 an hour"}
        opening |= {
            "location": {"city": "York", "state": None},
            "jobOpeningShareUrl": f"https://example.com/{id}",
        }
        server.add_route(f"/careers/{id}/detail", {"result": {"jobOpening": opening}})
    jobs = [{"id": id, "jobOpeningName": "Cook", "locationType": "2"} for id in ids]
    return server.add_route("/careers/list", {"meta": {"totalCount": len(ids)}, "result": jobs})


def serve_recruitee(server, ids):
    job = {
        "title": "Cook",
        "status": "published",
        "description": MARKUP,
        "requirements": "<p>HACCP</p>",
        "locations": [{"city": "York", "country": "UK"}, {"city": "Hull", "country": "UK"}],
        "careers_url": "https://example.com/o/cook",
        "published_at": "2026-03-04 09:00:00 UTC",
        "salary": {"min": "2000", "max": None, "currency": "EUR", "period": "month"},
        "remote": False,
        "hybrid": True,
    }
    return server.add_route("/api/offers/", {"offers": [{"id": int(id), **job} for id in ids]})


def build_teamtailor_feed(ids):
    items = "".join(
        f"""<item><title>Cook</title><description><![CDATA[{MARKUP}]]></description><guid>{id}</guid>
        <pubDate>Wed, 04 Mar 2026 09:00:00 +0100</pubDate><link>https://example.com/jobs/{id}-cook</link>
        <remoteStatus>fully</remoteStatus><tt:locations><tt:location><tt:name>HQ</tt:name>
        <tt:city>York</tt:city><tt:country>UK</tt:country></tt:location></tt:locations></item>"""
        for id in ids
    )
    return f"""<?xml version="1.0"?><rss version="2.0" xmlns:tt="https://teamtailor.com/locations">
    <channel><title>Acme</title>{items}</channel></rss>"""


def serve_teamtailor(server, ids):
    return server.add_route(
        "/jobs.rss", lambda request: build_teamtailor_feed(ids[int(request.query.get("offset", 0)) :][:2])
    )


def serve_successfactors(server, ids):
    page = f"""<div class="jobDisplayShell" itemscope="itemscope" itemtype="http://schema.org/JobPosting">
    <span itemprop="jobLocation" itemscope><span itemprop="address" itemscope>
    <meta itemprop="streetAddress" content="York, GB"></span></span>
    <meta itemprop="datePosted" content="Wed Mar 04 02:00:00 UTC 2026">
    <meta itemprop="hiringOrganization" content="Acme"><a itemprop="hiringOrganization">Apply now</a>
    <h1><span itemprop="title">Cook</span></h1><span itemprop="description">{MARKUP}</span>
    <span itemprop="description">HACCP</span></div>"""
    paths = [f"/job/York-Cook/{id}/" for id in ids]
    for path in paths:
        server.add_route(path, page)
    server.add_route("/job_sitemap.xml", build_sitemap(server, "urlset", "url", *paths))
    return server.add_route("/", '<script src="/platform/js/j2w/min/j2w.core.min.js"></script>')


def serve_icims(server, ids):
    address = {"addressLocality": "York", "addressRegion": "UNAVAILABLE", "addressCountry": "GB"}
    job = {
        "@type": "JobPosting",
        "title": "Cook",
        "description": MARKUP,
        "datePosted": "2026-03-04T05:00:00Z",
    }
    job["jobLocation"] = [{"address": address}]
    page = f'<script type="application/ld+json">{json.dumps(job)}</script>'
    paths = [f"/jobs/{id}/cook/job" for id in ids]
    for path in paths:
        server.add_route(
            path, lambda request: page if request.query == {"in_iframe": "1"} else "<iframe></iframe>"
        )
    return server.add_route("/sitemap.xml", build_sitemap(server, "urlset", "url", *paths))


IDS = ["11", "12", "13", "14", "15"]
EXPECTED = {
    serve_workday: ("Fry & bake.", {"location": "York; Hull", "remote": "hybrid", "company": "acme"}),
    serve_oracle: ("Fry & bake.\n\nQualifications\nHACCP", {"location": "York; Hull", "remote": "hybrid"}),
    serve_personio: ("Tasks\nFry & bake.", {"location": "York; Hull", "pay": "20-25 EUR hourly"}),
    serve_bamboohr: ("Fry & bake.", {"location": "York", "remote": "hybrid", "pay": "£14 an hour"}),
    serve_recruitee: (
        "Fry & bake.\n\nRequirements\nHACCP",
        {"location": "York, UK; Hull, UK", "remote": "hybrid", "pay": "2000 EUR month"},
    ),
    serve_teamtailor: ("Fry & bake.", {"location": "York, UK", "remote": True, "company": "Acme"}),
    serve_successfactors: ("Fry & bake.\n\nHACCP", {"location": "York, GB", "company": "Acme"}),
    serve_icims: ("Fry & bake.", {"location": "York, GB"}),
}


@pytest.mark.parametrize("serve", EXPECTED)
def test_whole_board_is_read(server, fetch_listing, serve):
    listing = fetch_listing(serve(server, IDS), source="s")
    assert (listing.ids, listing.is_complete, listing.rolling) == ([f"s:{id}" for id in IDS], True, False)
    text, fields = EXPECTED[serve]
    ad = listing.items[0]
    assert ad.text == f"Cook\n{text}"
    assert ad.fields.items() >= {**fields, "posted": "2026-03-04"}.items()
    assert re.fullmatch(r"https?://[^?]+", ad.fields["url"])


@pytest.mark.parametrize("serve", EXPECTED)
def test_empty_board_is_reported_as_empty(server, fetch_listing, serve):
    assert [item.code for item in fetch_listing(serve(server, [])).items] == ["board_empty"]


@pytest.mark.parametrize(
    "fault", [FakeResponse(status=403), "<html>Down for maintenance</html>", {"error": "no"}]
)
@pytest.mark.parametrize("serve", EXPECTED)
def test_fault_in_any_one_response_closes_no_ad(server, fetch_listing, serve, fault):
    url = serve(server, IDS[:3])
    urls = {ad.id: ad.fields["url"] for ad in fetch_listing(url).items}
    request_count = len(server.requests)
    for index in range(1, request_count + 1):
        serve(server, IDS[:3])
        server.requests.clear()
        for path, handler in server.pages.items():
            server.pages[path] = lambda request, handler=handler, index=index: (
                fault if len(server.requests) == index else handler(request) if callable(handler) else handler
            )
        listing = fetch_listing(url)
        unlisted = [id for id in urls if id not in listing.ids and urls[id] not in listing.linked]
        assert not (listing.is_complete and unlisted), index


def test_teamtailor_feed_that_ignores_the_offset_is_incomplete(server, fetch_listing):
    listing = fetch_listing(server.add_route("/jobs.rss", build_teamtailor_feed(range(100))))
    assert (len(listing.ids), listing.items[-1].code) == (100, "board_pages_inconsistent")


def test_job_withdrawn_between_pages_makes_the_listing_incomplete(server, fetch_listing):
    def list_jobs(request):
        offset = request.body["offset"]
        ids = IDS[1:] if offset else IDS
        return {"total": 0 if offset else len(ids), "jobPostings": make_workday_items(ids[offset:][:2])}

    add_workday_details(server, IDS)
    listing = fetch_listing(server.add_route(f"{WORKDAY}/jobs", list_jobs))
    assert (len(listing.ids), listing.items[-1].code) == (4, "board_incomplete")


@pytest.mark.parametrize(("has_facets", "count"), [(True, 5), (False, 4)])
def test_capped_workday_list_is_completed_through_its_facets(
    server, fetch_listing, monkeypatch, has_facets, count
):
    monkeypatch.setattr("talentgraph.ingest.boards.adapters._WORKDAY_RESULT_LIMIT", 4)
    families = {"a": IDS[:3], "b": IDS[3:]}
    facet = {
        "facetParameter": "family",
        "values": [{"id": id, "count": len(ids)} for id, ids in families.items()],
    }

    def list_jobs(request):
        ids = families.get(request.body["appliedFacets"].get("family", [""])[0], IDS)[:4]
        items = make_workday_items(ids[request.body["offset"] % 4 :][:2])
        return {"total": len(ids), "jobPostings": items, "facets": [facet] * has_facets}

    add_workday_details(server, IDS)
    listing = fetch_listing(server.add_route(f"{WORKDAY}/jobs", list_jobs))
    assert (len(listing.ids), listing.is_complete) == (count, has_facets)


def test_oracle_site_on_its_own_domain_is_recognized(server, fetch_listing):
    serve_oracle(server, IDS)
    page = f'<base href="/" data-apibaseurl="{server.make_url("")}" data-sitenumber="CX_1">'
    assert len(fetch_listing(server.add_route("/careers", page)).ids) == 5
