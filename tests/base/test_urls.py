import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwiki.base import urls


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("HTTP://Example.org", "http://example.org/"),
        ("https://example.org:443/a#part", "https://example.org/a"),
        ("https://me:secret@example.org/a", "https://example.org/a"),
        ("https://example.org/茶", "https://example.org/%e8%8c%b6"),
    ],
)
def test_spellings_of_one_url_are_the_same(one, other):
    assert urls.identity(one) == urls.identity(other)


@given(st.lists(st.sampled_from([*"/?#!a=.茶 ", "%2f", "%2F", "#/"]), max_size=8).map("".join))
def test_the_case_of_the_host_never_counts(rest):
    assert urls.identity(f"https://a.example/{rest}") == urls.identity(f"https://A.example/{rest}")


@pytest.mark.parametrize("other", ["/A", "/a?b=1", "/a/", "/a#/route", ":8443/a"])
def test_different_urls_stay_apart(other):
    assert urls.identity(f"https://example.org{other}") != urls.identity("https://example.org/a")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("https://me:p@ss@example.org/a?to=x@y", "https://example.org/a?to=x@y"),
        ("data:text/html,private%20description", "data:…"),
        ("file:///home/me/diary.txt", "file:…"),
        ("JavaScript:alert(1)", "javascript:…"),
        ("http://[broken", "http:…"),
        ("?lY47tw", "…"),
    ],
)
def test_only_a_web_url_is_published_and_never_its_credentials(url, shown):
    assert urls.publishable(url) == shown


@pytest.mark.parametrize(
    "login",
    [
        "me:a b",
        "me:a/b",
        "me:a#b?c",
        "me:/a",
        "me:a@b c",
        "my name:a",
        "me:12 34",
        "a@b.example:c/d",
    ],
)
def test_a_password_need_not_be_escaped(login):
    url, bare = f"https://{login}@example.org/a?to=x@y", "https://example.org/a?to=x@y"
    assert urls.without_credentials(url) == urls.identity(url) == bare
    assert urls.publishable(url) in (bare, "https:…")


def test_credentials_are_taken_out_of_sentences():
    text = "Try https://me:a b@a.example/ or https://me:a/b@b.example/, please."
    assert urls.without_credentials(text) == "Try https://a.example/ or https://b.example/, please."


@pytest.mark.parametrize(
    "text",
    [
        "https://example.org:8443/@tester",
        "http://[::1]:8000/a@2x.png",
        "https://example.org/a:b@c",
        "https://example.org is run by tester@example.org",
        "See https://example.org: write to tester@example.org",
        "See https://example.org:8443, or write to tester@example.org",
    ],
)
def test_an_at_sign_alone_is_no_login(text):
    assert urls.without_credentials(text) == text


@given(st.lists(st.sampled_from([*"/?#:@a1. \udcff", "http://"]), max_size=12).map("".join))
def test_a_stored_url_keeps_its_identity(rest):
    assert urls.identity(urls.bare(f"http://{rest}")) == urls.identity(f"http://{rest}")


@pytest.mark.parametrize(
    ("host", "private"),
    [
        ("127.0.0.1", True),
        ("[::1]", True),
        ("192.168.1.4", True),
        ("intranet", True),
        ("nas.local", True),
        ("example.org", False),
    ],
)
def test_private_hosts_are_recognised_by_name(host, private):
    assert urls.looks_private(f"http://{host}/") is private


@pytest.mark.parametrize(
    ("rest", "secret"),
    [
        ("?access_token=abc", True),
        ("?apikey=abc", True),
        ("#id_token=abc", True),
        ("d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit", True),
        ("?keyword=tea&monkey=1", False),
        ("commit/3f9a1c07b2de3f9a1c07b2de3f9a1c07b2de3f9a", False),
    ],
)
def test_tokens_are_recognised(rest, secret):
    assert urls.looks_secret(f"https://example.org/{rest}") is secret
