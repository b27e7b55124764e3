"""URL parsing and redaction, and the host policy that prevents server-side request forgery."""

import socket
from ipaddress import IPv6Address, ip_address, ip_network

import httpx

from talentgraph.errors import InputError
from talentgraph.text.url_masking import mask_credentials

_IPV4_EMBEDDING_NETWORKS = [ip_network(prefix) for prefix in ("::/96", "::ffff:0:0/96", "64:ff9b::/96")]
_GLOBAL_UNICAST = ip_network("2000::/3")


def parse_url(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
        if url.scheme in ("http", "https") and url.host:
            return url.copy_with(fragment=None)
    except (httpx.InvalidURL, UnicodeError):
        pass
    raise InputError(
        "url_invalid", "{url!r} is not a web address; give one that starts with https://.", url=address[:200]
    )


def strip_userinfo(url: httpx.URL) -> str:
    """Return `url` without user name and password. The query is kept: a `token` is often a job's id."""
    return str(url.copy_with(username=None, password=None))


def redact_url(url: httpx.URL) -> str:
    """Return `url` without passwords and keys, for messages and for the graph."""
    return mask_credentials(strip_userinfo(url))


def is_public_ip(ip: str) -> bool:
    address = ip_address(ip)
    if isinstance(address, IPv6Address):
        if any(address in network for network in _IPV4_EMBEDDING_NETWORKS):
            address = ip_address(address.packed[-4:])
        elif address not in _GLOBAL_UNICAST:
            return False
        else:
            address = address.sixtofour or address
    return address.is_global and not address.is_multicast


class HostPolicy:
    """Allows public IP addresses, and the `HOST` or `HOST:PORT` entries of a comma-separated list."""

    def __init__(self, allowed_hosts: str) -> None:
        self._allowed = {entry.strip().lower() for entry in allowed_hosts.split(",")}

    def check_host(self, url: httpx.URL) -> None:
        if not self._is_allowlisted(url):
            for *_, (ip, *_) in socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM):
                self.check_ip(url, str(ip))

    def check_ip(self, url: httpx.URL, ip: str) -> None:
        if not (self._is_allowlisted(url) or is_public_ip(ip)):
            raise InputError(
                "url_not_public",
                "{url} is not a public address, so it was not fetched; "
                "if you trust it, add {host} to TALENTGRAPH_ALLOWED_HOSTS.",
                url=redact_url(url),
                host=url.host,
            )

    def _is_allowlisted(self, url: httpx.URL) -> bool:
        return not self._allowed.isdisjoint({url.host, url.netloc.decode()})
