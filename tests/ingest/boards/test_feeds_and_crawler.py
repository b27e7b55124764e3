import gzip
import itertools
import json

import pytest

from talentgraph.ingest.boards.postings import parse_unambiguous_date
from tests.support.board_server import GREENHOUSE, FakeResponse, build_sitemap

XML = """
<?xml version="1.0" encoding="iso-8859-1"?>
<source><jobs>
<job><title> <![CDATA[Café manager]]> </title><referencenumber>007</referencenumber>
  <date>Wed, 04 Mar 2026 10:00:00 GMT</date><expirationdate>Thu, 26 Mar 2026</expirationdate>
  <company>Acme</company><city>York</city><state/><country>GB</country><salary>£14 an hour</salary>
  <description><![CDATA[<p>Run the café.</p>]]></description><education>GCSE</education></job>
<job><title>Cook</title><url>https://example.com/job?id=2&amp;utm_source=x</url>
  <description><p>Make <b>lunch</b>.</p></description></job>
</jobs></source>""".encode("latin-1")


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_xml_feed_is_parsed(server, fetch_listing, compress):
    manager, cook = fetch_listing(server.add_route("/feed", compress(XML)), source="s").items
    assert (manager.id, manager.text) == ("s:007", "Café manager\nRun the café.\n\nEducation\nGCSE")
    values = [manager.fields[name] for name in ("location", "pay", "posted", "expires")]
    assert values == ["York, GB", "£14 an hour", "2026-03-04", "2026-03-26"]
    assert (cook.id, cook.text) == ("s:example.com/job?id=2", "Cook\nMake lunch.")


def test_truncated_xml_feed_is_incomplete(server, fetch_listing):
    listing = fetch_listing(server.add_route("/feed", XML[: XML.rindex(b"<job>")]))
    assert not listing.is_complete
    assert "cut short" in listing.items[-1].reason


def test_external_entities_are_not_resolved(server, fetch_listing, tmp_path):
    (secret := tmp_path / "secret").write_text("swordfish")
    declaration = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    job = "<source><job><id>1</id><description>Cook &e;</description></job></source>"
    item = '<rss version="2.0"><item><guid>1</guid><description>Cook &e;</description></item></rss>'
    for feed in (job, item):
        items = fetch_listing(server.add_route("/feed", declaration + feed)).items
        assert "Cook" in repr(items)
        assert "swordfish" not in repr(items)


def test_rss_prefers_the_full_text_to_the_teaser(server, fetch_listing):
    feed = """<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><item>
    <title>R&amp;D chemist</title><link>https://example.com/1</link><description>Teaser</description>
    <content:encoded><![CDATA[<p>Run HPLC.</p>]]></content:encoded>
    <pubDate>Wed, 04 Mar 2026 10:00:00 GMT</pubDate></item></channel></rss>"""
    listing = fetch_listing(server.add_route("/rss", feed), source="s")
    (ad,) = listing.items
    assert (ad.id, ad.text, ad.fields["posted"]) == (
        "s:example.com/1",
        "R&D chemist\nRun HPLC.",
        "2026-03-04",
    )
    assert listing.rolling


@pytest.mark.parametrize(
    "elements",
    list(
        itertools.permutations(
            [
                '<summary type="html">Apply</summary>',
                '<content type="html">Join us</content>',
                '<description type="html"><![CDATA[<p>Run HPLC daily.</p>]]></description>',
            ]
        )
    ),
)
def test_atom_description_is_preferred_to_a_teaser_in_content(server, fetch_listing, elements):
    entry = f"<entry><id>1</id><title>Chemist</title>{''.join(elements)}</entry>"
    (ad,) = fetch_listing(
        server.add_route("/a", f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')
    ).items
    assert ad.text == "Chemist\nRun HPLC daily."


def test_homerun_location_and_employment_type_are_read(server, fetch_listing):
    feed = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><author><name>Tarn</name></author>
    <id>job_1</id><title>Cook</title><description type="html"><![CDATA[<p>Bake.</p>]]></description>
    <department><name>Kitchen</name></department><location><name>Delft</name></location>
    <type><name><![CDATA[Full-time]]></name></type><updated>2026-09-30 10:00:00</updated></entry></feed>"""
    (ad,) = fetch_listing(server.add_route("/tarn", feed)).items
    assert (ad.fields["location"], ad.fields["employment_type"]) == ("Delft", "Full-time")


def test_taleo_extension_elements_are_read(server, fetch_listing):
    feed = """<rss version="2.0" xmlns:taleo="urn:TBERss"><channel><item><guid>1</guid><title>Cook</title>
    <description>Teaser</description><taleo:location>York</taleo:location>
    <taleo:html-description>&lt;p&gt;Bake for fifty.&lt;/p&gt;</taleo:html-description>
    </item></channel></rss>"""
    (ad,) = fetch_listing(server.add_route("/rss", feed)).items
    assert (ad.text, ad.fields["location"]) == ("Cook\nBake for fifty.", "York")


def test_atom_pagination_and_content_types(server, fetch_listing):
    def build_feed(id, content, next_url):
        return f"""<feed xmlns="http://www.w3.org/2005/Atom"><link rel="next" href="{next_url}"/>
        <entry><id>{id}</id><title>Dev</title>{content}</entry></feed>"""

    server.add_route("/2", build_feed("b", '<content type="html">&lt;p&gt;Go&lt;/p&gt;</content>', "/1"))
    listing = fetch_listing(
        server.add_route("/1", build_feed("a", '<content type="text">Knows &lt;div&gt;</content>', "/2"))
    )
    assert [ad.text for ad in listing.items] == ["Dev\nKnows <div>", "Dev\nGo"]


def make_posting(id=None, **properties):
    return {
        "@type": "JobPosting",
        "identifier": id,
        "title": "Welder",
        "description": "<p>Weld.</p>",
        **properties,
    }


def build_page(data, body=""):
    data = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
    return (
        f'<!doctype html><html><script type="application/ld+json">{data}</script><body>{body}</body></html>'
    )


def build_link_page(*paths):
    return "<html><body>" + "".join(f'<a href="{path}">A job</a>' for path in paths)


def test_json_ld_keeps_the_sections_and_facts_beside_the_description(server, fetch_listing):
    job = make_posting(
        {"value": "W-1"},
        skills=["MIG", "TIG"],
        educationRequirements={"credentialCategory": "high school"},
        hiringOrganization={"name": "Acme"},
        jobLocation=[{"address": {"addressLocality": "Köln", "addressCountry": {"name": "DE"}}}],
        baseSalary={"currency": "EUR", "value": {"minValue": 20, "maxValue": 25, "unitText": "HOUR"}},
        validThrough="2026-05-01T00:00",
        jobLocationType="TELECOMMUTE",
    )
    latin = FakeResponse(
        build_page(job).encode("latin-1"), headers={"Content-Type": "text/html; charset=iso-8859-1"}
    )
    (ad,) = fetch_listing(server.add_route("/job", latin), source="s").items
    assert (ad.id, ad.text) == ("s:W-1", "Welder\nWeld.\n\nSkills\nMIG; TIG\n\nEducation\nhigh school")
    values = [ad.fields[name] for name in ("company", "location", "pay", "expires", "remote", "url")]
    assert values == ["Acme", "Köln, DE", "20-25 EUR hour", "2026-05-01", True, server.make_url("/job")]


@pytest.mark.parametrize(
    "data",
    [
        [{"@type": "Organization"}, make_posting("1")],
        {"@graph": [make_posting("1", **{"@type": ["Thing", "JobPosting"]})]},
        {"@type": "ItemList", "itemListElement": [{"item": make_posting("1")}]},
        make_posting("1", description="&lt;p&gt;Weld.&lt;/p&gt;"),
        json.dumps(make_posting("1")).replace("<p>", "<p>\n"),
        f"//<![CDATA[\n{json.dumps([make_posting('1')])};\n//]]>",
    ],
)
def test_json_ld_variants(server, fetch_listing, data):
    (ad,) = fetch_listing(server.add_route("/job", build_page(data)), source="s").items
    assert (ad.id, ad.text) == ("s:1", "Welder\nWeld.")


@pytest.mark.parametrize(
    "difference", [{"title": "Fitter"}, {"description": "Weld pipes."}, {"jobLocation": "Hull"}]
)
def test_jobs_with_a_shared_identifier_get_distinct_ids(server, fetch_listing, difference):
    server.add_route("/jobs/1", build_page(make_posting("77")))
    server.add_route("/jobs/2", build_page(make_posting("77", **difference)))
    listing = fetch_listing(server.add_route("/jobs", build_link_page("/jobs/1", "/jobs/2")))
    assert len({ad.id for ad in listing.items if ad.text}) == 2


def test_feed_jobs_with_a_shared_reference_get_distinct_ids(server, fetch_listing):
    jobs = (f"<job><id>7</id><title>Cook</title><description>{text}</description></job>" for text in "ABB")
    listing = fetch_listing(server.add_route("/feed", f"<source>{''.join(jobs)}</source>"))
    assert [ad.text for ad in listing.items] == ["Cook\nA", "Cook\nB"]
    assert len(set(listing.ids)) == 2


def test_employer_name_is_no_job_id(server, fetch_listing):
    page = build_page(make_posting({"value": "acme"}, hiringOrganization={"name": "Acme"}))
    assert fetch_listing(server.add_route("/jobs/1", page), source="s").ids == [f"s:{server.host}/jobs/1"]


def build_microdata(title, text, url=""):
    link = f'<a itemprop="url" href="{url}">More</a>' if url else ""
    return f"""<div itemscope itemtype="https://schema.org/JobPosting">{title}{link}
    <p itemprop="hiringOrganization" itemscope><b itemprop="name">Acme</b><i itemprop="description">Us</i></p>
    <time itemprop="datePosted" datetime="2026-03-04">Today</time>
    <div itemprop="description">{text}</div></div>"""


def test_microdata_teasers_lead_to_the_whole_ads(server, fetch_listing):
    teasers = [build_microdata('<h2 itemprop="title">Cook</h2>', "Teaser", f"/p/{id}") for id in (1, 2)]
    for id in (1, 2):
        ad = build_microdata(f'<h1 itemprop="title">Cook {id}</h1>', "<ul><li>Bake</li><li>Fry</li></ul>")
        server.add_route(f"/p/{id}", ad + teasers[0])
    first, second = fetch_listing(server.add_route("/", "".join(teasers))).items
    assert (first.text, second.title) == ("Cook 1\n- Bake\n- Fry", "Cook 2")
    assert (first.fields["company"], first.fields["posted"]) == ("Acme", "2026-03-04")


def test_microdata_list_without_job_pages_is_read_itself(server, fetch_listing):
    page = "".join(
        build_microdata(f'<h2 itemprop="title">{title}</h2>', "Work.") for title in ("Cook", "Chef")
    )
    assert [ad.title for ad in fetch_listing(server.add_route("/jobs", page)).items] == ["Cook", "Chef"]


def test_sitemap_index_of_a_shop_leads_only_to_its_jobs(server, fetch_listing):
    sitemaps = {
        "/sitemap_products_1.xml": ["/products/1"],
        "/sitemap-2.xml": ["/casserole-dish", "/en/products/job-lot", "/about"],
        "/sitemap-3.xml": ["/careers/welder", "/returns"],
        "/job-sitemap.xml": ["/fitter"],
    }
    for path, pages in sitemaps.items():
        server.add_route(path, build_sitemap(server, "urlset", "url", *pages))
    for path in ("/careers/welder", "/fitter"):
        server.add_route(path, build_page(make_posting(path)))
    listing = fetch_listing(
        server.add_route("/s.xml", build_sitemap(server, "sitemapindex", "sitemap", *sitemaps))
    )
    assert (len(listing.ids), listing.is_complete) == (2, True)
    pages = {request.path for request in server.requests if not request.path.endswith((".xml", ".txt"))}
    assert pages == {"/careers/welder", "/fitter"}


@pytest.mark.parametrize("is_sitemap", [True, False])
def test_error_page_in_place_of_a_later_list_makes_the_listing_incomplete(server, fetch_listing, is_sitemap):
    server.add_route("/jobs/1", build_page(make_posting("1")))
    server.add_route("/1", build_sitemap(server, "urlset", "url", "/jobs/1"))
    server.add_route("/2", "<html>Down for maintenance</html>")
    index = build_sitemap(server, "sitemapindex", "sitemap", "/1", "/2")
    page = build_link_page("/jobs/1") + '<a href="/2">Next</a>'
    listing = fetch_listing(server.add_route("/", index if is_sitemap else page))
    assert (len(listing.ids), listing.is_complete) == (1, False)


def test_site_over_the_page_limit_loads_what_was_read(server, fetch_listing):
    paths = [f"/jobs/{id}" for id in range(9)]
    for path in paths:
        server.add_route(path, build_page(make_posting(path)))
    url = server.add_route("/sitemap.xml", build_sitemap(server, "urlset", "url", *paths))
    listing = fetch_listing(url, limits={"max_pages": 5})
    assert (len(listing.ids), [item.code for item in listing.items[3:]]) == (3, ["board_too_large"])


@pytest.mark.parametrize(
    ("robots", "code"), [("", "board_unsupported"), ("User-agent: *\nDisallow: /", "robots_disallowed")]
)
def test_unreadable_site_is_reported_with_its_cause(server, fetch_listing, robots, code):
    server.add_route("/robots.txt", robots)
    server.add_route("/jobs/1", '<div id="root"></div><script src="/app.js"></script>')
    (failure,) = fetch_listing(server.add_route("/jobs", build_link_page("/jobs/1"))).items
    assert failure.code == code


def test_a_list_is_followed_to_its_jobs_within_what_robots_txt_allows(server, fetch_listing):
    server.add_route("/robots.txt", "User-agent: *\nDisallow: /jobs/private")
    first = build_link_page(
        "/jobs/1", "/jobs/private", "/jobs/gone", "/jobs/oops", "/about", "mailto:a@example.com"
    )
    pages = {"1": first + '<a href="?page=2">Next »</a>', "2": build_link_page("/jobs/2")}
    for id in ("1", "2", "private"):
        server.add_route(f"/jobs/{id}", build_page(make_posting(id)))
    server.add_route("/jobs/oops", "<html>Something went wrong</html>")
    listing = fetch_listing(
        server.add_route("/jobs", lambda request: pages[request.query.get("page", "1")]), source="s"
    )
    assert (listing.ids, listing.is_complete) == (["s:1", "s:2"], True)
    assert server.make_url("/jobs/oops") in listing.linked
    assert not {"/about", "/jobs/private"} & {request.path for request in server.requests}


def test_sitemap_crawl_continues_after_a_failed_page(server, fetch_listing):
    server.add_route("/a.xml", build_sitemap(server, "urlset", "url", "/job/0", "/job/1", "/job/2", "/blog"))
    server.add_route("/job/0", FakeResponse(status=500))
    server.add_route("/job/1", build_page('{"@type": "JobPosting", '))
    server.add_route("/job/2", build_page(make_posting("2")))
    listing = fetch_listing(
        server.add_route("/sitemap.xml", build_sitemap(server, "sitemapindex", "sitemap", "/a.xml")),
        source="s",
    )
    assert (listing.ids, listing.is_complete) == (["s:2"], False)


def test_embedded_ats_board_is_detected(server, fetch_listing):
    server.add_greenhouse_board({1: "Cook."})
    assert fetch_listing(
        server.add_route("/careers", f'<iframe src="{GREENHOUSE}"></iframe>'), source="s"
    ).ids == ["s:1"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("2026-03-04", "2026-03-04"),
        ("2026-03-04T23:30:00.123-08:00", "2026-03-04"),
        ("Wed, 04 Mar 2026 10:00:00 CST", "2026-03-04"),
        ("4 March 2026", "2026-03-04"),
        ("25/03/2026", "2026-03-25"),
        *((unclear, "") for unclear in ("03/04/2026", "March 2026", "1970-01-01", "30", "soon", "")),
    ],
)
def test_only_unambiguous_dates_are_parsed(value, expected):
    assert parse_unambiguous_date(value) == expected


def test_ambiguous_expiry_date_adds_a_note(server, fetch_listing):
    (ad,) = fetch_listing(
        server.add_route("/job", build_page(make_posting("1", validThrough="03/04/2026")))
    ).items
    assert ("expires" in ad.fields, "two ways" in ad.notes[0]) == (False, True)


def test_robots_txt_is_read_with_its_wildcards_and_its_longest_rule_wins(server, fetch_listing):
    server.add_route(
        "/robots.txt", "\ufeffUser-agent: *\nDisallow: /jobs/\nAllow: /jobs/1\nDisallow: /jobs/*/apply$"
    )
    for path in ("1", "1/apply", "2"):
        server.add_route(f"/jobs/{path}", build_page(make_posting(path)))
    assert fetch_listing(
        server.add_route("/jobs", build_link_page("/jobs/1", "/jobs/1/apply", "/jobs/2")), source="s"
    ).ids == ["s:1"]


@pytest.mark.parametrize(
    ("prefix", "encoding", "headers"),
    [
        ('<meta charset="iso-8859-1">', "cp1252", {}),
        ('<meta charset="utf-8">', "cp1252", {"Content-Type": "text/html; charset=iso-8859-1"}),
        ("", "utf-16", {}),
        ("", "utf-8", {}),
    ],
)
def test_a_page_is_decoded_by_its_header_mark_or_declaration(
    server, fetch_listing, prefix, encoding, headers
):
    html = prefix + build_page(json.dumps(make_posting("1", title="Café’s cook"), ensure_ascii=False))
    (ad,) = fetch_listing(
        server.add_route("/job", FakeResponse(html.encode(encoding), headers=headers))
    ).items
    assert ad.title == "Café’s cook"
