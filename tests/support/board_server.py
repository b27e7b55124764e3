"""A loopback HTTP server that imitates job boards."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

GREENHOUSE = "/v1/boards/acme/jobs"


@dataclass
class FakeResponse:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class RecordedRequest:
    path: str
    query: dict
    headers: object
    body: object


class FakeBoardServer(ThreadingHTTPServer):
    """`pages` maps a path to a body, a `FakeResponse`, or a function from the request to either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages, self.requests = {}, []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Ignore disconnects: in several tests, the client closes the connection during a response."""

    @property
    def host(self):
        return f"127.0.0.1:{self.server_port}"

    def make_url(self, path):
        return f"http://{self.host}{path}"

    def add_route(self, path, handler):
        self.pages[path] = handler
        return self.make_url(path)

    def add_greenhouse_board(self, jobs):
        """Serve a board of `{id: text}`."""
        postings = [{"id": id, "title": f"Job {id}", "content": text} for id, text in jobs.items()]
        return self.add_route(GREENHOUSE, {"jobs": postings, "meta": {"total": len(postings)}})


def build_sitemap(server, root, item, *paths):
    entries = "".join(f"<{item}><loc>{server.make_url(path)}</loc></{item}>" for path in paths)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        request_body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        request = RecordedRequest(url.path, dict(parse_qsl(url.query)), self.headers, request_body)
        self.server.requests.append(request)
        handler = self.server.pages.get(url.path, FakeResponse(status=404))
        handler = handler(request) if callable(handler) else handler
        response = handler if isinstance(handler, FakeResponse) else FakeResponse(handler)
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        body = json.dumps(response.body) if isinstance(response.body, dict | list) else response.body
        for chunk in [body] if isinstance(body, str | bytes) else body:
            self.wfile.write(chunk.encode() if isinstance(chunk, str) else chunk)

    do_POST = do_GET

    def log_message(self, *_):
        pass
