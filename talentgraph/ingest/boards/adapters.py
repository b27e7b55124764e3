"""One declaration for each vendor of hosted job boards. `hosted_board` defines the fields."""

import re
from decimal import Decimal

from talentgraph.ingest.boards.hosted_board import ApiAdapter, Partition, SitemapAdapter
from talentgraph.ingest.boards.postings import (
    JobPosting,
    derive_id_from_url,
    format_pay,
    join_locations,
    join_sections,
)
from talentgraph.ingest.boards.record import Record, join_unique

_ACCOUNT = r"(?P<account>[\w.%-]+)"
_SUBDOMAIN = r"(?!(?:www|api|app|apply|jobs|cdn|docs|help|support)\.)(?P<account>[\w-]+)"
_SITE = r"(?P<site>[\w-]+)"
_LOCALE = r"(?:[a-z]{2}-[A-Z]{2}/)?"
_ANY_HOST = r"[^?]*"
"""Precedes an API's path, so that a mirror is recognized too."""
_END = r"/(?:\?|$)"
_XML_START = r"\A(?:<[?!][^>]*>\s*)*"


def _format_cents_as_decimal(cents: str) -> str:
    return f"{Decimal(cents) / 100:.2f}" if cents.isdecimal() else ""


_GREENHOUSE_QUERY = "?content=true&pay_transparency=true"
GREENHOUSE = ApiAdapter(
    name="greenhouse-{account}",
    routes={
        rf"{_ANY_HOST}/v1/boards/{_ACCOUNT}/jobs{_END}": _GREENHOUSE_QUERY,
        rf"(job-)?boards(\.eu)?\.greenhouse\.io/(embed/[\w/]+\?(.*&)?for=)?{_ACCOUNT}": (
            "https://boards-api.greenhouse.io/v1/boards/{account}/jobs" + _GREENHOUSE_QUERY
        ),
    },
    jobs_path="jobs",
    total_path="meta.total",
    parse_posting=lambda id, job: JobPosting(
        id,
        job["title"],
        join_sections([("", job["content"])]),
        company=job["company_name", "board.account"],
        location=job["location.name", "offices.name"],
        url=job["absolute_url"],
        posted=job["first_published"],
        expires=job["application_deadline"],
        pay=format_pay(
            (
                _format_cents_as_decimal(pay["min_cents"]),
                _format_cents_as_decimal(pay["max_cents"]),
                pay["currency_type"],
                "",
            )
            for pay in job.get_children("pay_input_ranges")
        ),
    ),
)

LEVER = ApiAdapter(
    name="lever-{account}",
    routes={
        rf"{_ANY_HOST}/v0/postings/{_ACCOUNT}{_END}": "?mode=json",
        rf"jobs(?P<region>\.eu)?\.lever\.co/{_ACCOUNT}": (
            "https://api{region}.lever.co/v0/postings/{account}?mode=json"
        ),
    },
    jobs_path="",
    page_query="&skip={offset}",
    page_size=100,
    parse_posting=lambda id, job: JobPosting(
        id,
        job["text"],
        join_sections(
            [
                ("", job["description", "descriptionPlain"]),
                *job.get_child_texts("lists", "text", "content"),
                ("", job["additional", "additionalPlain"]),
            ]
        ),
        company=job["board.account"],
        location=job["categories.allLocations", "categories.location"],
        url=job["hostedUrl"],
        posted=job["createdAt"],
        pay=format_pay(job.get_child_texts("salaryRange", "min", "max", "currency", "interval")),
        employment_type=job["categories.commitment"],
        remote=job["workplaceType"],
    ),
)

ASHBY = ApiAdapter(
    name="ashby-{account}",
    routes={
        rf"{_ANY_HOST}/posting-api/job-board/{_ACCOUNT}{_END}": "?includeCompensation=true",
        rf"jobs\.ashbyhq\.com/{_ACCOUNT}": (
            "https://api.ashbyhq.com/posting-api/job-board/{account}?includeCompensation=true"
        ),
    },
    jobs_path="jobs",
    is_closed=lambda job: job.is_false("isListed"),
    parse_id=lambda job: job["id"] or job["jobUrl"].partition("?")[0].rstrip("/").rpartition("/")[2],
    parse_posting=lambda id, job: JobPosting(
        id,
        job["title"],
        join_sections([("", job["descriptionHtml", "descriptionPlain"])]),
        company=job["board.account"],
        location=join_unique((job["location"], job["secondaryLocations.location"]), "; "),
        url=job["jobUrl"],
        posted=job["publishedAt"],
        pay=job["compensation.compensationTierSummary"],
        employment_type=job["employmentType"],
        # `isRemote` is true for hybrid jobs too.
        remote=job["workplaceType"] or job.choose_by_true_flag({"isRemote": "remote"}),
    ),
)

WORKABLE = ApiAdapter(
    name="workable-{account}",
    routes={
        rf"{_ANY_HOST}/api(/v1/widget)?/accounts/{_ACCOUNT}{_END}": "?details=true",
        rf"{_SUBDOMAIN}\.workable\.com/": "https://www.workable.com/api/accounts/{account}?details=true",
        rf"apply\.workable\.com/(?!j/|api/){_ACCOUNT}": (
            "https://apply.workable.com/api/v1/widget/accounts/{account}?details=true"
        ),
    },
    jobs_path="jobs",
    parse_id=lambda job: job["shortcode"],
    parse_posting=lambda id, job: JobPosting(
        id,
        job["title"],
        join_sections(
            [("", job["description"]), ("Requirements", job["requirements"]), ("Benefits", job["benefits"])]
        ),
        company=job["list.name", "board.account"],
        location=join_unique((job["city"], job["state"], job["country"])),
        url=job["url"],
        posted=job["published_on", "created_at"],
        employment_type=job["employment_type"],
        remote=job.choose_by_true_flag({"telecommuting": "remote"}),
    ),
)

SMARTRECRUITERS = ApiAdapter(
    name="smartrecruiters-{account}",
    routes={
        rf"{_ANY_HOST}/v1/companies/{_ACCOUNT}/postings{_END}": "?limit=100",
        rf"(jobs|careers)\.smartrecruiters\.com/{_ACCOUNT}": (
            "https://api.smartrecruiters.com/v1/companies/{account}/postings?limit=100"
        ),
    },
    jobs_path="content",
    total_path="totalFound",
    page_query="&offset={offset}",
    page_size=100,
    detail_url="postings/{id}",
    is_closed=lambda job: job.is_false("detail.active"),
    parse_posting=lambda id, job: JobPosting(
        id,
        job["detail.name", "name"],
        join_sections(
            row
            for name in ("companyDescription", "jobDescription", "qualifications", "additionalInformation")
            for row in job.get_child_texts(f"detail.jobAd.sections.{name}", "title", "text")
        ),
        company=job["company.name", "board.account"],
        location=join_unique((job["location.city"], job["location.region"], job["location.country"].upper())),
        url=job["detail.postingUrl", "detail.applyUrl"]
        or f"https://jobs.smartrecruiters.com/{job['board.account']}/{id}",
        posted=job["releasedDate"],
        pay=format_pay(job.get_child_texts("detail.compensation", "min", "max", "currency", "period")),
        employment_type=job["typeOfEmployment.label"],
        remote=job.choose_by_true_flag(
            {"location.hybrid": "hybrid", "detail.location.hybrid": "hybrid", "location.remote": "remote"}
        ),
    ),
)

_WORKDAY_RESULT_LIMIT = 2000
_WORKDAY_LIST_URL = "/wday/cxs/{account}/{site}/jobs"


def _partition_workday_query_by_facet(response: Record) -> Partition | None:
    """Some tenants cap a query's results and its total, but not the counts of its facets."""
    total = response["list.total"]
    if not total.isdecimal() or int(total) < _WORKDAY_RESULT_LIMIT:
        return None
    facets = {
        facet["facetParameter"]: counts
        for facet in response.get_children("list.facets")
        if (
            counts := {
                id: int(n) for id, n in facet.get_child_texts("values", "id", "count") if id and n.isdecimal()
            }
        )
    }
    facet_total = max([_WORKDAY_RESULT_LIMIT + 1, *(sum(counts.values()) for counts in facets.values())])
    # The two facets whose largest value has the fewest jobs. A job may have no value for one of them.
    names = sorted(facets, key=lambda name: max(facets[name].values()))[:2]
    return Partition(
        facet_total if int(total) == _WORKDAY_RESULT_LIMIT else int(total),
        [{"appliedFacets": {name: [id]}} for name in names for id in facets[name]],
    )


WORKDAY = ApiAdapter(
    name="workday-{account}-{site}",
    routes={
        rf"{_ANY_HOST}/wday/cxs/{_ACCOUNT}/{_SITE}/": _WORKDAY_LIST_URL,
        rf"{_SUBDOMAIN}\.wd[\w-]+\.myworkdayjobs\.com/{_LOCALE}+{_SITE}/": _WORKDAY_LIST_URL,
        rf"[\w.-]+\.myworkdaysite\.com/{_LOCALE}recruiting/{_ACCOUNT}/{_SITE}/": _WORKDAY_LIST_URL,
    },
    jobs_path="jobPostings",
    total_path="total",
    page_size=20,
    request_body={"appliedFacets": {}, "limit": 20, "searchText": ""},
    partition_list=_partition_workday_query_by_facet,
    detail_url=".{externalPath}",
    # The path is /job/LOCATION/TITLE_REQUISITION, and only the requisition is constant.
    parse_id=lambda job: re.sub(r"^[^_]*/[^_/]*_(?=[^/]*\d)", "", job["externalPath"]).strip("/"),
    parse_posting=lambda id, job: JobPosting(
        id,
        job["detail.jobPostingInfo.title", "title"],
        join_sections([("", job["detail.jobPostingInfo.jobDescription"])]),
        company=job["detail.hiringOrganization.name", "board.account"],
        location=join_unique(
            (job["detail.jobPostingInfo.location"], job["detail.jobPostingInfo.additionalLocations"]), "; "
        )
        or job["locationsText"],
        url=job["detail.jobPostingInfo.externalUrl"],
        posted=job["detail.jobPostingInfo.startDate"],
        expires=job["detail.jobPostingInfo.endDate"],
        employment_type=job["detail.jobPostingInfo.timeType"],
        remote=job["detail.jobPostingInfo.remoteType", "remoteType"],
    ),
)

_ORACLE_LIST_URL = (
    "/hcmRestApi/resources/latest/recruitingCEJobRequisitions?onlyData=true"
    "&expand=requisitionList.secondaryLocations"
    "&finder=findReqs;siteNumber={site},sortBy=POSTING_DATES_DESC,limit=100"
)
ORACLE = ApiAdapter(
    name="oracle-{host}-{site}",
    routes={
        rf"{_ANY_HOST}/hcmUI/CandidateExperience/([\w-]+/)?sites/{_SITE}/": _ORACLE_LIST_URL,
        rf"{_ANY_HOST}/recruitingCEJobRequisitions/\?.*siteNumber(=|%3D){_SITE}": _ORACLE_LIST_URL,
    },
    signatures={
        rf'<base (?=[^<>]*data-sitenumber="{_SITE}")[^<>]*data-apibaseurl="(?P<api>https?://[\w.:-]+)': (
            "{api}" + _ORACLE_LIST_URL
        )
    },
    jobs_path="items.requisitionList",
    total_path="items.TotalJobsCount",
    page_query=",offset={offset}",
    page_size=100,
    detail_url=(
        "recruitingCEJobRequisitionDetails?expand=all&onlyData=true"
        "&finder=ById;Id=%22{Id}%22,siteNumber={board.site}"
    ),
    parse_id=lambda job: job["Id"],
    parse_posting=lambda id, job: JobPosting(
        id,
        job["Title"],
        join_sections(
            [
                ("", job["detail.items.ExternalDescriptionStr"]),
                ("Responsibilities", job["detail.items.ExternalResponsibilitiesStr"]),
                ("Qualifications", job["detail.items.ExternalQualificationsStr"]),
            ]
        ),
        location=join_unique((job["PrimaryLocation"], job["secondaryLocations.Name"]), "; "),
        url=f"{job['board.origin']}/hcmUI/CandidateExperience/en/sites/{job['board.site']}/job/{id}",
        posted=job["PostedDate"],
        expires=job["detail.items.ExternalPostedEndDate"],
        employment_type=job["detail.items.JobSchedule"],
        remote=job["WorkplaceTypeCode", "detail.items.WorkplaceTypeCode"].removeprefix("ORA_"),
    ),
)

PERSONIO = ApiAdapter(
    name="{host}",
    routes={
        rf"{_SUBDOMAIN}\.jobs\.personio\.(de|com)/.*[?&]language=(?P<code>\w+)": "/xml?language={code}",
        rf"{_SUBDOMAIN}\.jobs\.personio\.(de|com)/": "/xml",
    },
    signatures={rf"{_XML_START}<workzag-jobs": ""},
    xml_root="workzag-jobs",
    jobs_path="position",
    parse_posting=lambda id, job: JobPosting(
        id,
        job["name"],
        join_sections(job.get_child_texts("jobDescriptions.jobDescription", "name", "value")),
        company=job["subcompany", "board.account"],
        location=join_unique((job["office"], job["additionalOffices.office"]), "; "),
        url=f"{job['board.origin']}/job/{id}",
        posted=job["createdAt"],
        pay=format_pay(job.get_child_texts("salaryInformation", "min", "max", "currencyCode", "type")),
        employment_type=join_unique((job["schedule"], job["employmentType"])),
    ),
)

BAMBOOHR = ApiAdapter(
    name="bamboohr-{account}",
    routes={rf"{_SUBDOMAIN}\.bamboohr\.com/(careers/|jobs/|js/embed|$)": "/careers/list"},
    signatures={r'\A\{(?=[^\[]*"result":\s*\[)[\s\S]*"(jobOpeningName|totalCount)"': ""},
    jobs_path="result",
    total_path="meta.totalCount",
    detail_url="./{id}/detail",
    parse_posting=lambda id, job: JobPosting(
        id,
        job["jobOpeningName"],
        join_sections([("", job["detail.result.jobOpening.description"])]),
        company=job["board.account"],
        location=join_locations(
            job.get_child_texts("detail.result.jobOpening.location", "city", "state", "addressCountry")
        )
        or join_locations(job.get_child_texts("atsLocation", "city", "state", "country")),
        url=job["detail.result.jobOpening.jobOpeningShareUrl"],
        posted=job["detail.result.jobOpening.datePosted"],
        pay=job["detail.result.jobOpening.compensation"],
        employment_type=job["employmentStatusLabel"],
        remote={"0": "onsite", "1": "remote", "2": "hybrid"}.get(job["locationType"], ""),
    ),
)

RECRUITEE = ApiAdapter(
    name="recruitee-{account}",
    routes={rf"{_SUBDOMAIN}\.recruitee\.com/": "/api/offers/"},
    signatures={r'\A\{\s*"offers":\s*\[': ""},
    jobs_path="offers",
    is_closed=lambda job: job["status"] not in ("", "published"),
    parse_posting=lambda id, job: JobPosting(
        id,
        job["title"],
        join_sections([("", job["description"]), ("Requirements", job["requirements"])]),
        company=job["company_name", "board.account"],
        location=join_locations(job.get_child_texts("locations", "city", "country"))
        or job["location"]
        or join_unique((job["city"], job["country"])),
        url=job["careers_url"],
        posted=job["published_at", "created_at"],
        expires=job["close_at"],
        pay=format_pay(job.get_child_texts("salary", "min", "max", "currency", "period")),
        employment_type=job["employment_type_code"].replace("_", " "),
        remote=job.choose_by_true_flag({"remote": "remote", "hybrid": "hybrid", "on_site": "onsite"}),
    ),
)

TEAMTAILOR = ApiAdapter(
    name="{host}-jobs.rss",
    routes={rf"{_SUBDOMAIN}(\.\w+)?\.teamtailor\.com/(?!.*\.rss/\?)": "/jobs.rss"},
    signatures={rf"{_XML_START}<rss\b[^>]*xmlns:tt=": "", r"teamtailor-cdn\.com/assets/": "/jobs.rss"},
    xml_root="rss",
    jobs_path="channel.item",
    page_query="&offset={offset}",
    page_size=100,
    parse_id=lambda job: job["guid"] or derive_id_from_url(job["link"]),
    parse_posting=lambda id, job: JobPosting(
        id,
        job["title"],
        join_sections([("", job["description"])]),
        company=job["list.channel.title"],
        location=join_locations(
            (site["city", "name"], site["country"]) for site in job.get_children("locations.location")
        ),
        url=job["link"],
        posted=job["pubDate"],
        remote=job["remoteStatus"].replace("fully", "remote"),
    ),
)

SUCCESSFACTORS = SitemapAdapter(
    routes={rf"{_ANY_HOST}/job_sitemap\.xml/$": ""},
    signatures={r"rmkcdn\.successfactors\.com|/platform/js/j2w/": "/job_sitemap.xml"},
    job_path_pattern=r"/job/[^/]+/(\d+(?:-\w+)?)/?$",
)

_ICIMS_JOB_PATH = r"/jobs/(\d+)/(?:[^/<]+/)?job"
ICIMS = SitemapAdapter(
    name="icims-{account}",
    routes={rf"{_SUBDOMAIN}\.icims\.com/(jobs/|sitemap\.xml/|\?|$)": "/sitemap.xml"},
    signatures={rf"{_ICIMS_JOB_PATH}</loc>": ""},
    job_path_pattern=f"{_ICIMS_JOB_PATH}$",
    job_query={"in_iframe": "1"},  # Without it, the page is an empty wrapper of an iframe.
)

ADAPTERS = (
    *(GREENHOUSE, LEVER, ASHBY, WORKABLE, SMARTRECRUITERS, WORKDAY, ORACLE),
    *(PERSONIO, BAMBOOHR, RECRUITEE, TEAMTAILOR, SUCCESSFACTORS, ICIMS),
)
