"""What the tests of fetching share."""

import select
import socket
from contextlib import contextmanager
from socketserver import StreamRequestHandler
from urllib.parse import urlsplit

from claimwiki.capture import sources
from claimwiki.capture.fetcher import fetch_urls
from claimwiki.capture.settings import FetchSettings
from support.web import article, serving

SENTENCE = "Neap tides come twice a month, when the sun and the moon pull at right angles."
TIDES = article("Tides", SENTENCE)
PUBLIC = "93.184.215.14"
"""An address that counts as public. Only a `Proxy` is ever asked for it, and goes elsewhere."""


def fetched(wiki, *urls, **options):
    """Fetch from loopback. Options that are settings go into the settings."""
    given = {name: options.pop(name) for name in FetchSettings.model_fields.keys() & options.keys()}
    settings = FetchSettings(**{"allow_private": True, "retries": 0, "delay": 0} | given)
    options.setdefault("resolver", resolving())
    return fetch_urls(wiki, urls, settings, **options)


def outcome(source):
    return source.status, source.reason


def text_of(wiki, source):
    return sources.quotable_text(wiki, source)


def asked(site):
    """The paths that a site was asked for, less robots.txt."""
    return [request.path for request in site.requests if request.path != "/robots.txt"]


def resolving(**answers):
    """A resolver that knows `name.example` for each `name=[addresses]`, and nothing else."""

    def resolve(host):
        resolve.asked.append(host)
        if found := answers.get(host.removesuffix(".example")):
            return found() if callable(found) else found
        raise socket.gaierror

    resolve.asked = []
    return resolve


class Proxy:
    """Notes where each connection was meant to go, then takes it to one loopback site."""

    def __init__(self):
        self.url = ""
        self.targets = []
        self.logins = []


@contextmanager
def proxy_to(base, scheme="http"):
    proxy = Proxy()

    class Handler(StreamRequestHandler):
        rbufsize = 0

        def handle(self):
            first = self.socks() if scheme == "socks5" else self.http()
            with socket.create_connection(("127.0.0.1", urlsplit(base).port)) as site:
                site.sendall(first)
                other = {site: self.connection, self.connection: site}
                while ready := select.select(list(other), [], [], 5)[0]:
                    if not (data := ready[0].recv(65536)):
                        return
                    other[ready[0]].sendall(data)

        def http(self):
            method, target, version = self.rfile.readline().decode().split()
            headers = list(iter(self.rfile.readline, b"\r\n"))
            proxy.targets.append(target)
            proxy.logins += [h.split()[-1] for h in headers if h.startswith(b"Proxy-Auth")]
            if method == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
                return b""
            path = "/" + target.split("/", 3)[3]
            return f"{method} {path} {version}\r\n".encode() + b"".join(headers) + b"\r\n"

        def socks(self):
            read = self.rfile.read
            wants_login = 2 in read(read(2)[1])
            self.wfile.write(b"\x05\x02" if wants_login else b"\x05\x00")
            if wants_login:
                proxy.logins.append(read(read(2)[1]) + b":" + read(read(1)[0]))
                self.wfile.write(b"\x01\x00")
            by_name = read(4)[3] == 3
            host = read(read(1)[0]).decode() if by_name else socket.inet_ntoa(read(4))
            proxy.targets.append(f"{host}:{int.from_bytes(read(2))}")
            self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
            return b""

    with serving(Handler) as url:
        proxy.url = url.replace("http", scheme)
        yield proxy
