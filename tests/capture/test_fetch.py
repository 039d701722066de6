import asyncio
import base64
import gzip
import json
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimwiki.capture import archive, sources
from support.fetching import SENTENCE, TIDES, asked, fetched, outcome, text_of
from support.pdfs import column, pdf
from support.web import Reply, article, running_site


def moved(to, status=302, **headers):
    return Reply(b"", status, {"Location": to, **headers})


def test_a_capture_records_how_it_came(wiki, web):
    web["/old"] = moved("/潮".encode().decode("latin-1"), 301)
    web["/%E6%BD%AE"] = Reply(TIDES, headers={"ETag": '"1"', "Set-Cookie": "id=secret"})
    [source] = fetched(wiki, web.url("/old"))
    assert (source.status, source.title, source.via) == ("ok", "Tides", "direct")
    assert text_of(wiki, source) == f"# Tides\n\n{SENTENCE}"
    assert archive.read_raw(wiki, source.raw_sha256) == TIDES.encode()
    assert [(hop.url, hop.http_status) for hop in source.redirects] == [(web.url("/old"), 301)]
    assert source.final_url == web.url("/%E6%BD%AE")
    assert source.headers["etag"] == '"1"' and "set-cookie" not in source.headers
    assert "trafilatura/" in source.extractor
    assert sources.get(wiki, source.id) == source


@pytest.mark.parametrize(
    ("reply", "status", "word"),
    [
        (Reply(TIDES, 404), "gone", "404"),
        (Reply(b"\x1f\x8b damaged", 404), "gone", "404"),
        (Reply(TIDES, 410), "gone", "410"),
        (Reply(TIDES, 401), "blocked", "login"),
        (Reply(TIDES, 403), "blocked", "denied"),
        (Reply(TIDES, 500), "failed", "500"),
        (Reply(TIDES, 206), "failed", "206"),
        (
            Reply("<title>Just a moment...</title><p>Checking your browser", 503),
            "blocked",
            "captcha",
        ),
        (Reply(b"", 204), "empty", "no text"),
        (moved("/users/login?next=/docs/tides"), "blocked", "login"),
        (moved("/"), "gone", "front page"),
        (moved("/none", **{"Set-Cookie": "mar\xe9e=haute"}), "gone", "404"),
        (moved("file:///nothing"), "failed", "not a web URL"),
    ],
)
def test_each_reply_has_its_status(wiki, web, reply, status, word):
    web["/"] = web["/users/login"] = TIDES
    web["/docs/tides"] = reply
    [source] = fetched(wiki, web.url("/docs/tides"))
    assert source.status == status and word in source.reason and source.text_sha256 is None


@pytest.mark.parametrize(
    "url",
    ["javascript:go()", "chrome://settings", "", "http://", "http://a b.example/", "http://[x/"],
)
def test_what_is_no_web_url_is_skipped(wiki, url):
    assert outcome(*fetched(wiki, url)) == ("skipped", "not a web URL")


@pytest.mark.parametrize(
    ("encoding", "pack"),
    [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda data: zlib.compress(data, wbits=-15)),
        ("gzip", lambda data: data),
        ("deflate", lambda data: data),
        ("identity", gzip.compress),
        ("gzip", lambda data: gzip.compress(data[:50]) + gzip.compress(data[50:])),
    ],
)
def test_compression_is_undone_even_when_mislabelled(wiki, web, encoding, pack):
    web["/a"] = Reply(pack(TIDES.encode()), headers={"Content-Encoding": encoding})
    [source] = fetched(wiki, web.url("/a"))
    assert archive.read_raw(wiki, source.raw_sha256) == TIDES.encode()


def test_pdf_and_markdown_are_known_by_bytes_and_name(wiki, web):
    web["/a.html"] = Reply(
        pdf(column("Ebb."), column("Flow.")), headers={"Content-Type": "text/html"}
    )
    web["/b.md"] = Reply(b"It *falls*.", headers={"Content-Type": "text/plain"})
    paper, notes = fetched(wiki, web.url("/a.html"), web.url("/b.md"))
    assert (paper.page_starts, text_of(wiki, notes)) == ([0, 6], "It falls.")


def test_a_meta_refresh_and_a_cookie_redirect_are_followed(wiki, web):
    web["/a"] = '<meta http-equiv="refresh" content="0; URL=b"><p>Redirecting.</p>'
    web["/b"] = lambda r: TIDES if r.headers["Cookie"] else moved("/b", **{"Set-Cookie": "seen=1"})
    web["/self"] = '<meta http-equiv="refresh" content="0; url=self">'
    source, loop = fetched(wiki, web.url("/a"), web.url("/self"))
    assert (source.status, source.final_url) == ("ok", web.url("/b"))
    assert outcome(loop) == ("failed", "too many redirects")


def test_one_url_spelt_twice_is_fetched_once(wiki, web):
    web["/a"] = TIDES
    first, other, second = fetched(wiki, web.url("/a"), web.url("/b"), web.url("/a#top"))
    assert first == second != other and sorted(asked(web)) == ["/a", "/b"]


def test_credentials_go_to_their_own_origin_and_nowhere_else(wiki, cli, web):
    with running_site() as other:
        web["/a"], other["/b"] = moved(other.url("/b")), TIDES
        urls = [web.url(path).replace("//", "//tester:hunter2@") for path in ("/a", "/missing")]
        shown = cli.text("fetch", *urls, "--allow-private") + json.dumps(cli("fetch", *urls))
    token = base64.b64encode(b"tester:hunter2").decode()
    assert web.requests[-1].headers["Authorization"] == f"Basic {token}"
    assert not any(request.headers["Authorization"] for request in other.requests)
    stored = b"".join(path.read_bytes() for path in wiki.private.rglob("*") if path.is_file())
    assert "1 ok" in shown and "hunter2" not in shown
    assert b"hunter2" not in stored and token.encode() not in stored


@pytest.mark.parametrize("login", ["tester:hunter 2", "tester:hunter/2", "a@b.example:hunter2"])
def test_credentials_that_are_not_escaped_are_not_kept_either(wiki, web, login):
    [source] = fetched(wiki, web.url("/a").replace("//", f"//{login}@"))
    assert source.url == web.url("/a")


def test_run_publishes_no_password(wiki, cli, web, tmp_path):
    web["/a"] = article("Kettles", "A kettle is a metal pot that is used to boil water for tea.")
    logins = {"/a": "hunter 2", "/gone": "hunter 3", "/odd": "hunter/4", "/lost": "x@hunter 5"}
    links = (web.url(path).replace("//", f"//tester:{word}@") for path, word in logins.items())
    export = tmp_path / "bookmarks.html"
    marks = "".join(f'<DT><A HREF="{link}">Page</A>\n' for link in links)
    export.write_text(f"<DT><H3>Kettles</H3>\n<DL><p>{marks}</DL>", encoding="utf-8")
    shown = cli.text("run", export, "--allow-private", "--approve", "tester")
    files = (*wiki.content.rglob("*"), *wiki.site.rglob("*"))
    public = b"".join(path.read_bytes() for path in files if path.is_file())
    assert web.url("/gone").encode() in public
    assert b"hunter" not in public and "hunter" not in shown


@pytest.mark.parametrize("path", ["/a?next=http://me@b.example/", "/a?\udcff", "/a?q=潮 汐"])
def test_odd_urls_give_a_result(wiki, web, path):
    web["/a"] = TIDES
    assert fetched(wiki, web.url(path)) == fetched(wiki, web.url(path))
    assert len(asked(web)) <= 1


def test_refresh_is_conditional_and_gives_this_attempt(wiki, web):
    url = web.url("/a")
    page = Reply(TIDES, headers={"ETag": '"1"'})
    web["/a"] = lambda r: Reply(b"", 304) if r.headers["If-None-Match"] == '"1"' else page
    [first] = fetched(wiki, url)
    assert fetched(wiki, url) == [first] and len(asked(web)) == 1
    assert fetched(wiki, url, refresh=True) == [first]
    assert web.requests[-1].headers["If-None-Match"] == '"1"'

    web["/a"] = TIDES + "<!-- only the markup differs -->"
    assert fetched(wiki, url, refresh=True) == [first]
    web["/a"] = article("Tides", "They have stopped.")
    [changed] = fetched(wiki, url, refresh=True)
    assert sources.latest(wiki, url) == changed != first
    web["/a"] = page
    [back] = fetched(wiki, url, refresh=True)
    assert sources.latest(wiki, url) == back and back.text_sha256 == first.text_sha256
    web["/a"] = Reply("", 404)
    assert fetched(wiki, url, refresh=True)[0].status == "gone"
    assert fetched(wiki, url) == [back]


@pytest.mark.parametrize(("year", "is_sent"), [(2001, True), (2999, False)])
def test_a_date_is_relied_on_only_if_it_was_before_the_capture(wiki, web, year, is_sent):
    page = web["/a"] = Reply(TIDES, headers={"Last-Modified": f"Tue, 02 Jan {year} 03:04:05 GMT"})
    fetched(wiki, web.url("/a"))
    web["/a"] = Reply("", 404)
    fetched(wiki, web.url("/a"), refresh=True)
    assert ("If-Modified-Since" in web.requests[-1].headers) == is_sent
    web["/a"] = page  # What comes back after it was gone may be an older file.
    fetched(wiki, web.url("/a"), refresh=True)
    assert "If-Modified-Since" not in web.requests[-1].headers


def test_a_second_fetch_asks_only_for_what_may_have_changed(wiki, cli, web, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMWIKI_FETCH_RETRIES", "0")
    web["/ok"], web["/busy"] = TIDES, Reply("", 503)
    listed = tmp_path / "urls.txt"
    listed.write_text("\n".join(map(web.url, ["/ok", "/gone", "/busy"])), encoding="utf-8")
    cli("import", listed)

    def run(*options):
        web.requests.clear()
        return [item["status"] for item in cli("fetch", *options)["items"]], sorted(asked(web))

    results = ["ok", "gone", "failed"]
    assert run() == (["skipped"] * 3, [])
    assert "--allow-private" in cli.text("fetch")
    assert run("--allow-private") == (results, ["/busy", "/gone", "/ok"])
    rows = len(list(sources.every(wiki)))
    assert (
        run("--allow-private") == run("--allow-private", "--from", listed) == (results, ["/busy"])
    )
    assert run("--allow-private", "--retry") == (results, ["/busy", "/gone"])
    assert run("--allow-private", web.url("/gone")) == (["gone"], ["/gone"])
    assert len(list(sources.every(wiki))) == rows


def test_a_source_known_only_from_a_clone_is_not_a_capture(wiki, web):
    web["/a"] = TIDES
    cloned = sources.Source(
        id="scloned", url=web.url("/a"), status="ok", retrieved="2020-01-01T00:00:00Z"
    ).model_copy(update={"text_sha256": "0" * 64})
    sources.store(wiki, cloned)
    [source] = fetched(wiki, web.url("/a"), retry=False)
    assert source.id != cloned.id and SENTENCE in text_of(wiki, source)


def test_fetching_works_from_threads_and_inside_an_event_loop(wiki, web):
    web["/a"] = TIDES

    async def inside(number):
        return fetched(wiki, web.url(f"/a?{number}"))[0].status

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(lambda n: asyncio.run(inside(n)), range(4))) == ["ok"] * 4


def test_a_redirect_that_is_not_permitted_is_not_followed(wiki, web):
    web["/a"] = moved("/b")
    [source] = fetched(wiki, web.url("/a"), permits=lambda url: url.endswith("/a"))
    assert source.status == "skipped" and asked(web) == ["/a"]


def test_the_command_says_what_to_do(cli, tmp_path):
    assert "claimwiki import" in cli.text("fetch")
    assert "starting with https://" in cli.text("fetch", "tides.example/neap")
    assert cli.refused("fetch", "--from", tmp_path / "none.txt")["code"] == "not_found"
    assert cli("fetch", "--per-host", "0", exit=2)["error"]["code"] == "usage"
