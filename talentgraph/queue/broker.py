"""The connection to Redis."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from inspect import signature
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from redis import Redis, SSLConnection, exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry

from talentgraph.errors import InputError, UnavailableError

CONNECT_TIMEOUT_SECONDS = 3
SOCKET_TIMEOUT_SECONDS = 30
REWRITE_TIMEOUT_SECONDS = 600
MIN_VERSION = (6, 2)
_OPTIONS_BY_SCHEME = {
    "redis": set[str](),
    "rediss": {name for name in signature(SSLConnection).parameters if name.startswith("ssl_")},
}


class Broker:
    """A Redis database. Safe to share between threads, and across a fork."""

    def __init__(self, url: str, client_name: str | None = None) -> None:
        self.url = normalize_redis_url(url)
        self._redis: Any = Redis.from_url(
            self.url,
            client_name=client_name,
            decode_responses=True,
            encoding_errors="surrogateescape",
            protocol=2,
            socket_connect_timeout=CONNECT_TIMEOUT_SECONDS,
            socket_timeout=SOCKET_TIMEOUT_SECONDS,
            retry=Retry(NoBackoff(), 0),
        )
        self.address = self.url.rpartition("@")[2].partition("?")[0].removeprefix("redis://")

    def close(self) -> None:
        self._redis.close()

    @contextmanager
    def connect(self) -> Iterator[Any]:
        """Yield the client, and replace its exceptions, whose messages can quote a document."""
        try:
            yield self._redis
        except exceptions.AuthenticationError:
            raise InputError(
                "redis_password_refused",
                "Redis at {address} refused the password; check TALENTGRAPH_BROKER_URL.",
                address=self.address,
            ) from None
        except (exceptions.ConnectionError, exceptions.TimeoutError):
            raise UnavailableError(
                "redis_unreachable",
                "Cannot reach Redis at {address}; check that it is running, and that the address "
                "starts with rediss:// only if it uses TLS, with a certificate that this machine trusts.",
                address=self.address,
            ) from None
        except exceptions.RedisError as error:
            raise UnavailableError(
                "redis_request_refused",
                "Redis at {address} refused a request; check the database's number and the user's rights, "
                "and that it has free memory and disk space.",
                address=self.address,
                cause=type(error).__name__,
            ) from None

    @contextmanager
    def open_transaction(self) -> Iterator[tuple[Any, Any]]:
        """Yield the client and a pipeline, whose buffered commands run atomically when the block exits."""
        with self.connect() as redis, redis.pipeline() as pipeline:
            yield redis, pipeline
            pipeline.execute()

    def count_connections_by_name(self, name: str) -> int:
        """Return the number of connections to this database whose `client_name` is `name`."""
        with self.connect() as redis:
            database = str(redis.get_connection_kwargs()["db"])
            return sum((client["name"], client["db"]) == (name, database) for client in redis.client_list())

    def require_supported_server(self) -> None:
        """Raise if the server is older than `MIN_VERSION`, a cluster or a replica."""
        with self.connect() as redis:
            info = redis.info()
        version = str(info["redis_version"])
        if tuple(map(int, version.split(".")[:2])) < MIN_VERSION:
            raise InputError(
                "redis_too_old",
                "Redis at {address} is version {version}; use 6.2 or later.",
                address=self.address,
                version=version,
            )
        if info.get("cluster_enabled"):
            raise InputError(
                "redis_is_cluster",
                "Redis at {address} is a cluster; use a single server.",
                address=self.address,
            )
        if info.get("role") == "slave":
            raise UnavailableError(
                "redis_is_replica",
                "Redis at {address} is a replica; give the address of its primary.",
                address=self.address,
            )

    def get_list_length(self, key: str) -> int:
        with self.connect() as redis:
            return int(redis.llen(key))

    def list_data_loss_risks(self) -> list[str]:
        """Return a message for each server setting that could lose documents."""
        with self.connect() as redis:
            info = redis.info()
        risks = []
        if not info.get("aof_enabled", 1):
            risks.append(
                "Redis has no append-only file, so a crash would lose documents; set `appendonly yes`."
            )
        if info.get("maxmemory") and info.get("maxmemory_policy", "").startswith("allkeys"):
            risks.append("Redis evicts keys when it is full; set `maxmemory-policy noeviction`.")
        return risks

    def rewrite_append_only_file(self) -> None:
        """Rewrite the append-only file, so that it no longer holds deleted values."""
        with self.connect() as redis:
            # A rewrite in progress may have started before the deletion.
            if self._wait_for_rewrite()["aof_enabled"]:
                with suppress(exceptions.ResponseError):
                    redis.bgrewriteaof()
                    if self._wait_for_rewrite()["aof_last_bgrewrite_status"] == "ok":
                        return
                raise UnavailableError(
                    "redis_rewrite_failed",
                    "Redis at {address} did not rewrite its append-only file.",
                    address=self.address,
                )

    def _wait_for_rewrite(self) -> Any:
        deadline = time.monotonic() + REWRITE_TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            info = self._redis.info("persistence")
            if not (info["aof_rewrite_in_progress"] or info["aof_rewrite_scheduled"]):
                return info
            time.sleep(0.02)
        raise UnavailableError(
            "redis_rewrite_timeout",
            "Redis at {address} is still rewriting its append-only file.",
            address=self.address,
        )


def normalize_redis_url(url: str) -> str:
    """Return `url` in the form that redis-py and Celery parse identically.

    Celery ignores `?db=`, fails on `?password=` and cuts at a semicolon, and redis-py takes a
    database that is not a number for 0.
    """
    try:
        parts = urlsplit(url.strip())
        options = dict(parse_qsl(parts.query, keep_blank_values=True))
        user = options.pop("username", unquote(parts.username or ""))
        password = options.pop("password", unquote(parts.password or ""))
        database = int(options.pop("db", parts.path.strip("/") or 0))
        allowed_options = _OPTIONS_BY_SCHEME.get(parts.scheme)
        if allowed_options is None or options.keys() - allowed_options or parts.fragment:
            raise ValueError
        Redis.from_url(parts._replace(query=urlencode(options)).geturl())  # Validates without connecting.
    except ValueError:
        raise InputError(
            "invalid_broker_url",
            "TALENTGRAPH_BROKER_URL is not a Redis address; write it as redis://:PASSWORD@HOST:6379/0, "
            "with any / ? # in the password as %2F %3F %23, and no options but those of TLS.",
        ) from None
    credentials = f"{quote(user, safe='')}:{quote(password, safe='')}@" if user or password else ""
    host = parts.netloc.rpartition("@")[2]
    return f"{parts.scheme}://{credentials}{host}/{database}?{urlencode(options)}".removesuffix("?")
