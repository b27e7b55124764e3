"""Neo4j's jars: listed with their SHA-256 in `jars.txt`, downloaded once, and checked before each start."""

import hashlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import httpx
from filelock import FileLock
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from talentgraph.errors import UnavailableError
from talentgraph.graph.local.configuration import JAR_LIST
from talentgraph.progress import Progress

DOWNLOAD_THREADS = 8
MAX_DOWNLOAD_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Jar:
    sha256: str
    path: str
    """Its path in a Maven repository."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    def matches_checksum(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256

    def is_intact_in(self, directory: Path) -> bool:
        path = directory / self.name
        return path.is_file() and self.matches_checksum(path.read_bytes())


def get_jar_directory(cache_directory: Path) -> Path:
    # Named after the list's hash, so that two releases of talentgraph never mix their jars.
    return cache_directory / f"neo4j-{hashlib.sha256(JAR_LIST.encode()).hexdigest()[:12]}"


def find_missing_jars(cache_directory: Path) -> list[Jar]:
    """Return the jars that are absent or damaged."""
    directory = get_jar_directory(cache_directory)
    jars = (Jar(*line.split()) for line in JAR_LIST.splitlines())
    return [jar for jar in jars if not jar.is_intact_in(directory)]


def download_missing_jars(cache_directory: Path, maven_url: str, progress: Progress) -> Path:
    """Download the missing jars, and return the directory that holds them all."""
    directory = get_jar_directory(cache_directory)
    if missing_jars := find_missing_jars(cache_directory):
        directory.mkdir(parents=True, exist_ok=True)
        with (
            progress("Downloading Neo4j", len(missing_jars)) as advance,
            FileLock(directory / "download.lock"),
        ):
            for _ in _download_jars(missing_jars, directory, maven_url):
                advance(1)
    return directory


def require_reachable_repository(jar: Jar, maven_url: str) -> None:
    """Request `jar` from the repository without downloading it."""
    with _create_client() as client:
        _request_jar(client, "HEAD", jar, maven_url)


def _download_jars(jars: list[Jar], directory: Path, maven_url: str) -> Iterator[None]:
    def download_jar(jar: Jar) -> None:
        if jar.is_intact_in(directory):  # Another command fetched it while this one waited for the lock.
            return
        content = _fetch_verified_content(client, jar, maven_url)
        # A server of another data directory may be reading the old file, so it is replaced atomically.
        temporary_path = directory / f"{jar.name}.part"
        temporary_path.write_bytes(content)
        temporary_path.replace(directory / jar.name)

    with _create_client() as client, ThreadPoolExecutor(DOWNLOAD_THREADS) as pool:
        yield from pool.map(download_jar, jars)


@retry(
    retry=retry_if_exception_type(UnavailableError),
    stop=stop_after_attempt(MAX_DOWNLOAD_ATTEMPTS),
    reraise=True,
)
def _fetch_verified_content(client: httpx.Client, jar: Jar, maven_url: str) -> bytes:
    if not jar.matches_checksum(content := _request_jar(client, "GET", jar, maven_url)):
        raise _build_download_error(f"{jar.name} arrived damaged")
    return content


def _create_client() -> httpx.Client:
    return httpx.Client(follow_redirects=True, timeout=httpx.Timeout(30, connect=5))


def _request_jar(client: httpx.Client, method: str, jar: Jar, maven_url: str) -> bytes:
    try:
        return client.request(method, f"{maven_url.rstrip('/')}/{jar.path}").raise_for_status().content
    except httpx.HTTPStatusError as error:
        raise _build_download_error(
            f"the repository answered {error.response.status_code} for {jar.name}"
        ) from None
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise _build_download_error(f"the repository could not be reached: {error}") from None


def _build_download_error(problem: str) -> UnavailableError:
    return UnavailableError(
        "neo4j_download_failed",
        "Neo4j cannot be downloaded ({problem}); check the network and try again, "
        "or set TALENTGRAPH_MAVEN_URL to a mirror.",
        problem=problem,
    )
