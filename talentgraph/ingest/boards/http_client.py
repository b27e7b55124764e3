"""Fetches pages with retries, a rate limit, a host policy, and limits on time and size."""

import gzip
import io
import json
import time
import zlib
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from itertools import count
from typing import Any

import httpx

from talentgraph.errors import InputError, NotFoundError, UnavailableError
from talentgraph.ingest.boards.url_policy import HostPolicy, redact_url, strip_userinfo

USER_AGENT = "talentgraph"
MAX_REDIRECTS = 8
_CONDITIONAL_HEADERS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


@dataclass(frozen=True, slots=True)
class FetchLimits:
    max_megabytes: int = 100
    read_timeout_seconds: float = 30
    download_timeout_seconds: float = 300
    max_attempts: int = 3
    backoff_seconds: float = 1
    max_backoff_seconds: float = 60
    max_pages: int = 10_000
    max_requests_per_second: int = 10
    """SmartRecruiters' rate limit, which also protects small careers sites."""


class RetryableFetchError(UnavailableError):
    """A transient failure."""

    @property
    def retry_seconds(self) -> float:
        """The delay that the server requested with Retry-After, or 0."""
        return float(self.parameters.get("retry_seconds", 0))


class GoneError(NotFoundError):
    """The server responded with 410 Gone."""


@dataclass(frozen=True, slots=True)
class FetchedPage:
    url: httpx.URL
    body: bytes
    charset: str | None
    conditions: Mapping[str, str]
    """The headers of a conditional request for this page."""
    unchanged: bool = False

    def parse_json(self) -> Any:
        try:
            return json.loads(self.body, strict=False)
        except (ValueError, RecursionError):
            raise self.make_format_error("is not JSON, or is cut short") from None

    def decode_markup(self) -> str | bytes:
        """Decode the body if the headers name a charset. Otherwise the HTML parser detects it."""
        try:
            return self.body.decode(self.charset, "replace") if self.charset else self.body
        except LookupError:
            raise self.make_format_error("is in an unknown encoding") from None

    def resolve_link(self, link: str) -> str:
        """Return `link` as an absolute URL, or "" if it is invalid."""
        try:
            return strip_userinfo(self.url.join(link.strip())) if link else ""
        except (httpx.InvalidURL, ValueError):
            return ""

    def make_format_error(self, problem: str) -> InputError:
        return InputError(
            "response_malformed",
            "The response of {url} {problem}; the board may be out of service.",
            url=redact_url(self.url),
            problem=problem,
        )


class PageFetcher:
    """Fetches the pages of one board listing."""

    def __init__(self, client: httpx.Client, host_policy: HostPolicy, limits: FetchLimits) -> None:
        self._client, self._host_policy, self.limits = client, host_policy, limits
        self.page_count = 0
        self._recent_failures: list[RetryableFetchError] = []
        self._request_times: deque[float] = deque(maxlen=limits.max_requests_per_second)

    def fetch_page(
        self,
        url: httpx.URL,
        *,
        allow_private: bool = False,
        conditions: Mapping[str, str] | None = None,
        body: Mapping[str, Any] | None = None,
    ) -> FetchedPage:
        """GET `url`, or POST `body` to it as JSON, with retries.

        `allow_private` is for a `url` that the user entered. Its redirects must still be public.
        """
        if self.page_count == self.limits.max_pages:
            raise InputError(
                "board_too_large",
                "The board has over {limit:,} pages, and only those were read.",
                limit=self.limits.max_pages,
            )
        self.page_count += 1
        # Circuit breaker: stop after a long Retry-After, or after several consecutive pages failed.
        if self._recent_failures and (
            self._recent_failures[-1].retry_seconds or len(self._recent_failures) >= self.limits.max_attempts
        ):
            raise self._recent_failures[-1]
        for attempt in count(1):
            self._throttle_requests()
            try:
                page = self._fetch_following_redirects(url, allow_private, conditions or {}, body)
                break
            except RetryableFetchError as error:
                if (
                    attempt == self.limits.max_attempts
                    or error.retry_seconds > self.limits.max_backoff_seconds
                ):
                    self._recent_failures.append(error)
                    raise
                time.sleep(max(error.retry_seconds, self.limits.backoff_seconds * attempt))
        self._recent_failures.clear()
        return page

    def _throttle_requests(self) -> None:
        if len(self._request_times) == self._request_times.maxlen:
            time.sleep(max(self._request_times[0] + 1 - time.monotonic(), 0))
        self._request_times.append(time.monotonic())

    def _fetch_following_redirects(
        self,
        url: httpx.URL,
        allow_private: bool,
        conditions: Mapping[str, str],
        body: Mapping[str, Any] | None,
    ) -> FetchedPage:
        try:
            request = self._client.build_request(
                "POST" if body else "GET", url, json=body, headers={"User-Agent": USER_AGENT, **conditions}
            )
            for redirect_count in range(MAX_REDIRECTS + 1):
                if redirect_count or not allow_private:
                    self._enforce_host_policy(request)
                response = self._client.send(request, stream=True)
                try:
                    if response.next_request is None:
                        return self._read_response(response, is_conditional=bool(conditions))
                    request = response.next_request
                finally:
                    response.close()
        except httpx.TimeoutException:
            raise RetryableFetchError(
                "fetch_timeout", "{url} did not answer in time; try again later.", url=redact_url(url)
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, EOFError, UnicodeError, zlib.error) as error:
            raise RetryableFetchError(
                "fetch_failed",
                "{url} could not be fetched ({reason}); check the connection and the address.",
                url=redact_url(url),
                reason=str(error),
            ) from None
        raise InputError(
            "too_many_redirects",
            "{url} redirects more than {limit} times; check the address.",
            url=redact_url(url),
            limit=MAX_REDIRECTS,
        )

    def _enforce_host_policy(self, request: httpx.Request) -> None:
        """Check the host name, and also the connected peer, because DNS can answer differently each time."""
        url, is_direct = request.url, False

        def check_peer(event: str, details: dict[str, Any]) -> None:
            nonlocal is_direct
            if event == "connection.connect_tcp.started":
                is_direct = details["host"] == url.raw_host.decode()  # Otherwise it is the user's proxy.
            elif event == "connection.connect_tcp.complete" and is_direct:
                stream = details["return_value"]
                try:
                    self._host_policy.check_ip(url, stream.get_extra_info("server_addr")[0])
                except InputError:
                    stream.close()
                    raise

        self._host_policy.check_host(url)
        request.extensions = {**request.extensions, "trace": check_peer}

    def _read_response(self, response: httpx.Response, is_conditional: bool) -> FetchedPage:
        unchanged = is_conditional and response.status_code == httpx.codes.NOT_MODIFIED
        if response.status_code != httpx.codes.OK and not unchanged:
            raise _make_status_error(response)
        headers = response.headers
        conditions = {
            request_header: headers[name]
            for name, request_header in _CONDITIONAL_HEADERS.items()
            if name in headers
        }
        return FetchedPage(
            response.url, self._read_body(response), response.charset_encoding, conditions, unchanged
        )

    def _read_body(self, response: httpx.Response) -> bytes:
        url, max_bytes = redact_url(response.url), self.limits.max_megabytes * 2**20
        too_large = InputError(
            "response_too_large",
            "{url} is over the limit of {megabytes} MB; split the feed.",
            url=url,
            megabytes=self.limits.max_megabytes,
        )
        # Nested compression could exhaust the memory within a single chunk.
        if "," in response.headers.get("Content-Encoding", ""):
            raise InputError(
                "nested_compression",
                "{url} is compressed more than once; ask its owner for a plain feed.",
                url=url,
            )
        deadline = time.monotonic() + self.limits.download_timeout_seconds
        body = io.BytesIO()
        for chunk in response.iter_bytes():
            if body.tell() + len(chunk) > max_bytes:
                raise too_large
            if time.monotonic() > deadline:
                raise UnavailableError(
                    "board_download_timeout", "{url} is too slow to download; try again later.", url=url
                )
            body.write(chunk)
        content = body.getvalue()
        if content.startswith(b"\x1f\x8b"):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(max_bytes + 1)
        if len(content) > max_bytes:
            raise too_large
        return content


def _make_status_error(response: httpx.Response) -> Exception:
    status = response.status_code
    summary = f"{redact_url(response.url)} answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status == httpx.codes.GONE:
        return GoneError(
            "http_gone",
            "{summary}, so it was withdrawn for good; look for the board's new address.",
            summary=summary,
        )
    if status == httpx.codes.NOT_FOUND:
        return NotFoundError(
            "http_not_found", "{summary}, so it has moved, was withdrawn or never existed.", summary=summary
        )
    if status in (httpx.codes.REQUEST_TIMEOUT, httpx.codes.TOO_MANY_REQUESTS) or status >= 500:
        retry_seconds = _parse_retry_after(response.headers.get("Retry-After", ""))
        delay = f"in {retry_seconds:.0f} s" if retry_seconds else "later"
        return RetryableFetchError(
            "http_unavailable",
            "{summary}; try again {delay}.",
            summary=summary,
            delay=delay,
            retry_seconds=retry_seconds,
        )
    return InputError("http_refused", "{summary}; check that the board is public.", summary=summary)


def _parse_retry_after(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    retry_date = parsedate_tz(retry_after)
    return max(mktime_tz(retry_date) - time.time(), 0) if retry_date else 0
