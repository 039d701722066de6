import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from claimwiki.base.ids import sha256
from support.investigating import FACTS, FILLER, accept, claim, fetch, start, stock
from support.web import article


def files(outcome):
    """The report's text, and the two JSON files."""
    report, *rest = (
        Path(outcome["files"][name]).read_bytes() for name in ("report", "sources", "context")
    )
    return report.decode(), *map(json.loads, rest)


def test_the_files_hold_the_evidence_and_vouch_for_each_other(cli, wiki, web, tmp_path):
    urls = stock(web)
    research = start(cli, [urls["small"], urls["large"], web.url("/dead")], "-q", "What price?")
    sources = fetch(cli) | fetch(cli, urls["review"])
    accept(cli, sources["small"], sources["large"], sources["review"])
    price = claim(cli, sources["review"], FACTS["review"])
    cli("research", "answer", "--text", "Twelve dollars.", "--claim", price)
    cli("research", "waive", web.url("/dead"), "--reason", "The shop has closed")
    outcome = cli("research", "finish", "-o", tmp_path / "out 报告")
    report, listed, context = files(outcome)

    assert [(s["id"], s["status"], s["in_scope"], s["cited"]) for s in listed["sources"]] == [
        (sources["small"], "ok", True, False),
        (sources["large"], "ok", True, False),
        (sources["dead"], "gone", True, False),
        (sources["review"], "ok", False, True),
    ]
    assert context["report_sha256"] == outcome["files"]["report_sha256"] == sha256(report)
    assert context["sources_sha256"] == sha256(Path(outcome["files"]["sources"]).read_bytes())
    assert context["claims"][0]["evidence"][0]["quote"] == FACTS["review"]
    assert [operation["cost"] for operation in context["operations"]] == [
        {"fetches": 3},
        {"fetches": 1},
    ]
    for words in (
        "**completed**",
        "Twelve dollars.",
        "(gone): The shop has closed",
        "| 3 | 3 | 2 | 2 | 1 |",
    ):
        assert words in report
    kept = wiki.private / "research" / research / "report.md"
    assert kept.read_text(encoding="utf-8") == report
    assert cli("evaluate", "conformance", outcome["files"]["folder"])["verdict"] == "conforms"


def test_a_later_report_has_the_drafts_and_their_approvals(cli, web, tmp_path):
    research = start(cli, [stock(web)["small"]])
    source = fetch(cli)["small"]
    accept(cli, source)
    price = claim(cli, source, FACTS["small"], "--research", research)
    cli("research", "finish")
    hashes = []
    for words in ("It is cheap.", "It costs $10."):
        page = {
            "title": "Kettles",
            "research": research,
            "sections": [{"text": f"{words}[^{price}]"}],
        }
        (tmp_path / "page.json").write_text(json.dumps(page), encoding="utf-8")
        hashes.append(cli("draft", "--from", tmp_path / "page.json")["items"][0]["sha256"])
    cli("approve", hashes[1], "--by", "tester")
    first, second = files(cli("research", "report"))[2]["drafts"]
    assert (first["sha256"], first["state"], first["approval"]) == (hashes[0], "superseded", None)
    assert second["sha256"] == second["approval"]["sha256"] == hashes[1]
    assert second["claims"] == [price]


@pytest.mark.parametrize(("language", "heading"), [("en", "What is missing"), ("zh-CN", "尚缺")])
def test_an_incomplete_report_says_what_is_missing_in_its_language(cli, language, heading):
    start(cli, ["https://shop.example/small"], "-q", "Price?", "--language", language)
    report = files(cli("research", "finish", "--incomplete", "--note", "Out of time"))[0]
    assert f"## {heading}" in report
    assert "- https://shop.example/small" in report
    assert "Out of time" in report


def test_fetched_text_stays_text(cli, web):
    words = "See ![x](https://t.example/x.png) and <img src=x> or [this](https://t.example) `now`"
    web["/odd"] = article("# *Odd* [title](x)", words.replace("<", "&lt;"), FILLER)
    start(cli, [web.url("/odd")], "-q", "<script>?</script>")
    source = fetch(cli)["odd"]
    cli("source", "accept", source, "--by", "<b>", "--reason", "One\n\n# Two")
    answer = "# Not a heading\n\n    not code\n\n> <iframe>"
    cli("research", "answer", "--text", answer, "--claim", claim(cli, source, words))
    html = MarkdownIt("commonmark").render(files(cli("research", "finish"))[0])
    assert html.count("<h1>") == 1
    for tag in ("<img", "<a ", "<script", "<iframe", "<b>", "<pre>", "<blockquote>", "<em>"):
        assert tag not in html
    assert words.replace("<", "&lt;").replace(">", "&gt;") in html


def test_an_output_that_cannot_be_written_leaves_the_investigation_open(cli, tmp_path):
    start(cli, ["https://shop.example/small"])
    (tmp_path / "taken").write_bytes(b"")
    error = cli.refused("research", "finish", "--incomplete", "-o", tmp_path / "taken")
    assert (error["code"], cli("research", "status")["state"]) == ("io_error", "active")
