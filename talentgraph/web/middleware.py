"""Checks the host, origin, token and size of every request, and adds security headers to the response."""

import secrets
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from talentgraph.api.access import OWNER_NAME, AccessControl, Token
from talentgraph.errors import InputError
from talentgraph.web import error_handlers, limits
from talentgraph.web.errors import ForbiddenError, RequestTooLargeError, UnauthorizedError

_LOOPBACK_HOSTS = ("127.0.0.1", "localhost", "::1")
_SECURITY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def get_cookie_name(request: Request) -> str:
    # Browsers share cookies between ports, so two servers need different cookie names.
    return f"talentgraph{request.url.port or ''}"


class SecurityMiddleware:
    """Runs before routing, so no route can omit a check and no unauthenticated upload is read."""

    def __init__(
        self, app: ASGIApp, access: AccessControl, owner_secret: str, allowed_hosts: Collection[str]
    ) -> None:
        self._app, self._access, self._owner_secret = app, access, owner_secret
        self._allowed_hosts = {*_LOOPBACK_HOSTS, *map(_parse_hostname, allowed_hosts), *allowed_hosts} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, response_started = Request(scope), False
        is_static = scope["path"].startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            nonlocal response_started
            if message["type"] == "http.response.start":
                response_started = True
                # A CV left in a browser's cache would outlast its erasure.
                cache_headers = {"Cache-Control": "no-cache" if is_static else "no-store"}
                MutableHeaders(scope=message).update(_SECURITY_HEADERS | cache_headers)
            await send(message)

        try:
            request.state.authenticate_secret = self.authenticate_secret
            self._check_host(request)
            self._check_origin(request)
            if scope["path"] == "/" and "token" in request.query_params:
                scope["path"] = "/sign-in"
            if not (is_static or scope["path"] in ("/health", "/sign-in")):
                request.state.user = await run_in_threadpool(self._authenticate_request, request)
            await self._app(scope, _limit_body_size(request, receive), send_with_headers)
        except Exception as error:
            if response_started:
                raise
            await error_handlers.handle_error(request, error)(scope, receive, send_with_headers)
        return None

    def authenticate_secret(self, secret: str) -> Token:
        if secrets.compare_digest(secret.encode(errors="replace"), self._owner_secret.encode()):
            return Token(OWNER_NAME)
        if token := self._access.authenticate_token(secret):
            return token
        raise UnauthorizedError(
            "token_invalid", "That token is wrong, was revoked, or belongs to an earlier run of the server."
        )

    def _authenticate_request(self, request: Request) -> Token:
        if header := request.headers.get("authorization"):
            scheme, _, secret = header.partition(" ")
            if scheme.lower() == "bearer":
                return self.authenticate_secret(secret.strip())
        elif cookie := request.cookies.get(get_cookie_name(request)):
            return self.authenticate_secret(cookie)
        raise UnauthorizedError(
            "token_missing", "Sign in first, or send a token in the header `Authorization: Bearer TOKEN`."
        )

    def _check_host(self, request: Request) -> None:
        """Prevent DNS rebinding, in which another site points its name at this server to read responses."""
        if _parse_hostname(request.headers.get("host", "")) not in self._allowed_hosts:
            raise InputError(
                "host_header_not_allowed", "This server does not accept the name in the Host header."
            )

    def _check_origin(self, request: Request) -> None:
        """Prevent CSRF. A browser may add the cookie to a cross-site write, but then sends its origin."""
        headers = request.headers
        if request.method in ("GET", "HEAD"):
            return
        if "origin" in headers:
            is_same_origin = headers["origin"].partition("://")[2] == headers["host"]
        else:
            is_same_origin = "authorization" in headers or get_cookie_name(request) not in request.cookies
        if not is_same_origin:
            raise ForbiddenError(
                "cross_origin_request", "The request came from another site; use this server's own pages."
            )


def _parse_hostname(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _limit_body_size(request: Request, receive: Receive) -> Receive:
    user: Token | None = getattr(request.state, "user", None)
    path = request.scope["path"]
    is_upload = user and (path == "/api/parse" or (path == "/api/imports" and not user.read_only))
    max_bytes, received_bytes = limits.MAX_UPLOAD_BYTES if is_upload else limits.MAX_BODY_BYTES, 0
    size_error = RequestTooLargeError(
        "request_too_large",
        "The request is over the limit of {max_mb} MB; send less at once.",
        max_mb=max_bytes // limits.BYTES_PER_MB,
    )
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise size_error

    async def receive_within_limit() -> Message:
        nonlocal received_bytes
        message = await receive()
        received_bytes += len(message.get("body", b""))
        if received_bytes > max_bytes:
            raise size_error
        return message

    return receive_within_limit
