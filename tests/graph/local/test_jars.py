"""Downloads, against a loopback repository that serves the jars of the real cache."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from talentgraph.errors import InputError, UnavailableError
from talentgraph.graph.local import LocalServer
from talentgraph.graph.local.jars import download_missing_jars
from talentgraph.progress import ignore_progress
from talentgraph.settings import Settings


@pytest.fixture(scope="module")
def jar_directory():
    settings = Settings.from_environment()
    return download_missing_jars(settings.cache, settings.maven_url, ignore_progress)


@pytest.fixture
def repository(jar_directory):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.rpartition("/")[2]
            server.requested_names.append(name)
            status, content = server.make_response((jar_directory / name).read_bytes())
            self.send_response(status)
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requested_names, server.make_response = [], lambda content: (200, content)
        server.url = f"http://127.0.0.1:{server.server_port}/maven/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def missing_jar_path(jar_directory, tmp_path):
    """The path of the one jar that the cache in `tmp_path` lacks."""
    directory = tmp_path / jar_directory.name
    directory.mkdir()
    missing_jar, *other_jars = sorted(jar_directory.glob("*.jar"))
    for jar in other_jars:
        (directory / jar.name).symlink_to(jar)
    return directory / missing_jar.name


def test_only_the_damaged_jar_is_downloaded_again(jar_directory, repository, missing_jar_path, tmp_path):
    expected_content = (jar_directory / missing_jar_path.name).read_bytes()
    missing_jar_path.write_bytes(expected_content[:-1] + b"?")
    download_missing_jars(tmp_path, repository.url, ignore_progress)
    assert repository.requested_names == [missing_jar_path.name]
    assert missing_jar_path.read_bytes() == expected_content


def test_damaged_download_is_retried(jar_directory, repository, missing_jar_path, tmp_path):
    repository.make_response = lambda content: (
        200,
        content[:100] if len(repository.requested_names) == 1 else content,
    )
    download_missing_jars(tmp_path, repository.url, ignore_progress)
    assert missing_jar_path.read_bytes() == (jar_directory / missing_jar_path.name).read_bytes()


@pytest.mark.parametrize(("status", "cause"), [(200, "arrived damaged"), (404, "answered 404")])
def test_invalid_download_is_reported_and_discarded(repository, missing_jar_path, tmp_path, status, cause):
    repository.make_response = lambda content: (status, b"<html>Sign in</html>")
    server = LocalServer(Settings(home=tmp_path / "home", cache=tmp_path, maven_url=repository.url))
    with pytest.raises(UnavailableError, match=cause):
        server.start()
    assert not list(missing_jar_path.parent.glob(f"{missing_jar_path.name}*"))
    assert not (tmp_path / "home").exists()


def test_first_start_without_network_fails_and_creates_no_data_directory(tmp_path):
    with socket.socket() as unused_socket:
        unused_socket.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused_socket.getsockname()[1]}"
        server = LocalServer(Settings(home=tmp_path / "home", cache=tmp_path / "cache", maven_url=url))
        with pytest.raises(UnavailableError, match=r"could not be reached.*TALENTGRAPH_MAVEN_URL"):
            server.start()
    assert not (tmp_path / "home").exists()
    assert (server.find_address(), server.stop()) == (None, False)


def test_uncreatable_data_directory_error_names_its_setting(jar_directory, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="TALENTGRAPH_HOME"):
        LocalServer(Settings.from_environment(home=tmp_path / "file" / "home")).start()
