"""Real HTTP servers on loopback."""

import functools
import json
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


@contextmanager
def serving(handler, address="127.0.0.1"):
    """Serve with `handler` on a free port, and yield the base URL."""
    with _Server((address, 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://{address}:{server.server_port}"
        finally:
            server.shutdown()


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


def serving_folder(folder, address="127.0.0.1"):
    return serving(functools.partial(_QuietFiles, directory=str(folder)), address)


@dataclass
class Request:
    method: str
    path: str
    headers: Message
    body: bytes
    handler: BaseHTTPRequestHandler

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """A `str` body is sent as HTML, a dict or list as JSON."""

    body: object = b""
    status: int = 200
    headers: dict | None = None


class Site:
    """A server whose pages a test can change. Paths that were not set answer 404.

    `site["/a"]` may be a body, a Reply, or a function from Request to either. A function that
    returns None has written to `request.handler` itself.
    """

    def __init__(self):
        self.base = ""
        self.routes = {}
        self.requests = []

    def __setitem__(self, path, reply):
        self.routes[path] = reply

    def url(self, path):
        return self.base + path

    def answer(self, handler):
        body = handler.rfile.read(int(handler.headers.get("Content-Length", 0)))
        request = Request(handler.command, handler.path, handler.headers, body, handler)
        self.requests.append(request)
        bare = request.path.partition("?")[0]
        reply = self.routes.get(request.path, self.routes.get(bare, Reply("Not found", 404)))
        reply = reply(request) if callable(reply) else reply
        if reply is not None:
            _send(handler, reply if isinstance(reply, Reply) else Reply(reply))


def _send(handler, reply):
    body, kind = reply.body, "application/octet-stream"
    if isinstance(body, str):
        body, kind = body.encode(), "text/html; charset=utf-8"
    elif not isinstance(body, bytes):
        body, kind = json.dumps(body).encode(), "application/json"
    handler.send_response(reply.status)
    headers = {"Content-Type": kind, "Content-Length": len(body), **(reply.headers or {})}
    for name, value in headers.items():
        handler.send_header(name, str(value))
    handler.end_headers()
    handler.wfile.write(body)


@contextmanager
def running_site(address="127.0.0.1"):
    site = Site()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            site.answer(self)

        do_POST = do_GET

        def log_message(self, *args):
            pass

    with serving(Handler, address) as site.base:
        yield site


def article(title, *paragraphs):
    """A plain page, with navigation around its text."""
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{title}</title></head><body>'
        f'<nav><a href="/">Home</a></nav><article><h1>{title}</h1>{body}</article></body></html>'
    )
