import pytest
from kombu import Connection

from talentgraph.errors import InputError, UnavailableError
from talentgraph.queue import broker as broker_module
from talentgraph.queue.broker import Broker
from tests.support.errors import raises_code


@pytest.mark.parametrize(
    "address",
    [
        "redis://:a;b@c%2Fd@{host}/3",
        "redis://default:a;b@c%2Fd@{host}?db=3",
        " redis://{host}/3/?password=a%3Bb@c/d\n",
    ],
)
def test_celery_and_redis_py_parse_a_url_identically(broker, address):
    with broker.connect() as redis:
        redis.config_set("requirepass", "a;b@c/d")
    parsed_broker = Broker(address.format(host=broker.address.removesuffix("/0")))
    with Connection(parsed_broker.url) as connection:
        connection.SimpleQueue("shared").put({})
    assert (parsed_broker.get_list_length("shared"), broker.get_list_length("shared")) == (1, 0)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "redis://127.0.0.1/jobs",
        "redis://127.0.0.1:secret",
        "redis://:12#secret@127.0.0.1",
        "redis://:12/secret@127.0.0.1",
        "redis://:12?secret@127.0.0.1",
        "redis://127.0.0.1?secret=1",
        "redis://127.0.0.1?ssl_ca_certs=secret",
        "rediss://127.0.0.1?ssl_cacerts=secret",
    ],
)
def test_an_ambiguous_url_is_rejected_without_being_quoted(address):
    with raises_code(InputError, "invalid_broker_url") as error_info:
        Broker(address)
    assert "secret" not in str(error_info.value)


def test_a_replica_or_an_old_server_is_rejected(broker, monkeypatch):
    with broker.connect() as redis:
        redis.replicaof(*broker.address.removesuffix("/0").split(":"))
    with raises_code(UnavailableError, "redis_is_replica"):
        broker.require_supported_server()
    monkeypatch.setattr(broker_module, "MIN_VERSION", (99, 0))
    with raises_code(InputError, "redis_too_old"):
        broker.require_supported_server()
