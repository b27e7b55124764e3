"""Connecting to a Neo4j by its address."""

import pytest

from talentgraph.errors import InputError, UnavailableError
from talentgraph.graph import store as store_module
from talentgraph.graph.store import Store


@pytest.fixture
def connect(running_graph):
    address = running_graph.db.start()

    def connect_to(uri="bolt://{bolt}", database=None):
        bolt_host, http_host = (url.split("/")[2] for url in (address.uri, address.browser))
        return Store(uri.format(bolt=bolt_host, http=http_host), address.user, address.password, database)

    return connect_to


@pytest.mark.parametrize("uri", ["http://{http}", "https://{http}", "{bolt}", "bolt://neo4j:secret@{bolt}"])
def test_uri_without_a_bolt_scheme_or_with_a_password_is_refused(connect, uri):
    with pytest.raises(InputError, match="write it as neo4j://HOST:7687") as raised:
        connect(uri)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("uri", ["bolt://{http}", "bolt+s://{bolt}"])
def test_connection_error_names_the_port_and_the_scheme(connect, uri):
    with pytest.raises(UnavailableError, match=r"port is Bolt's.*TLS"):
        connect(uri)


@pytest.mark.parametrize("uri", ["bolt://{bolt}", "neo4j://{bolt}"])
def test_unknown_database_error_names_its_setting(connect, uri):
    with pytest.raises(InputError, match="no database talent; check TALENTGRAPH_NEO4J_DATABASE"):
        connect(uri, "talent")


def test_old_server_version_is_refused(connect, monkeypatch):
    monkeypatch.setattr(store_module, "MIN_NEO4J_VERSION", (9999, 1))
    with pytest.raises(InputError, match="too old"):
        connect()
