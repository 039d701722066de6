"""Exporting the archive, and checking it."""

import gzip

import pytest
from warcio.archiveiterator import ArchiveIterator

from claimwiki.capture import archive, health
from claimwiki.capture.saved import add_saved
from support.fetching import SENTENCE, TIDES, fetched, text_of
from support.web import Reply


@pytest.fixture
def source(wiki, web):
    page = Reply(gzip.compress(TIDES.encode()), headers={"Content-Encoding": "gzip", "ETag": '"1"'})
    web["/a"] = lambda request: Reply(b"", 304) if request.headers["If-None-Match"] else page
    return fetched(wiki, web.url("/a"), web.url("/missing"))[0]


@pytest.mark.parametrize("name", ["sources.warc", "来源.warc.gz"])
def test_a_warc_reads_back(wiki, cli, source, tmp_path, name):
    add_saved(wiki, b"Low water is at noon.", "https://site.example/潮", name="notes.txt")
    path = tmp_path / name
    assert cli("source", "export", "-o", path)["sources"] == 2
    with path.open("rb") as file:
        records = [
            (each.rec_type, each.rec_headers["WARC-Target-URI"], each.content_stream().read(), each)
            for each in ArchiveIterator(file, check_digests="raise")
        ]
    _, response, text, about, saved, *_ = records
    assert response[:3] == ("response", source.url, TIDES.encode())
    assert response[3].rec_headers["WARC-Date"] == source.retrieved
    assert response[3].http_headers["ETag"] == '"1"'
    assert text[:3] == ("conversion", source.url, text_of(wiki, source).encode())
    assert source.id.encode() in about[2]
    assert saved[:3] == ("resource", "https://site.example/%E6%BD%AE", b"Low water is at noon.")


def test_export_refuses_and_changes_nothing(wiki, cli, tmp_path):
    path = tmp_path / "out" / "sources.warc"
    assert cli.refused("source", "export", "-o", path)["code"] == "nothing_to_export"
    assert cli.refused("source", "export", "snone", "-o", path)["code"] == "unknown_source"
    assert list(path.parent.glob("*")) == []
    added = add_saved(wiki, TIDES.encode(), "https://site.example/")
    cli("source", "export", added.id, "-o", path)
    assert cli.refused("source", "export", "-o", path)["code"] == "file_exists"
    assert cli("source", "export", "-o", path, "--force")["sources"] == 1


def statuses(wiki, repair):
    return [finding.status for finding in health.check(wiki, repair)]


def test_a_damaged_text_is_made_again_from_the_raw_bytes(wiki, source):
    assert statuses(wiki, False) == ["ok", "ok"]
    archive.text_path(wiki, source.text_sha256).write_bytes(b"damaged")
    assert statuses(wiki, False) == ["failed", "ok"]
    assert statuses(wiki, True) == ["repaired", "ok"]
    assert SENTENCE in text_of(wiki, source)


def test_what_cannot_be_repaired_is_fetched_anew(wiki, source):
    archive.text_path(wiki, source.text_sha256).write_bytes(b"damaged")
    archive.raw_path(wiki, source.raw_sha256).unlink()
    assert statuses(wiki, True) == ["failed", "warning"]
    assert fetched(wiki, source.url) == [source]
    assert statuses(wiki, False) == ["ok", "ok"]


def test_refresh_brings_back_lost_raw_bytes(wiki, source):
    archive.raw_path(wiki, source.raw_sha256).write_bytes(b"damaged")
    assert fetched(wiki, source.url, refresh=True) == [source]
    assert statuses(wiki, False) == ["ok", "ok"]
