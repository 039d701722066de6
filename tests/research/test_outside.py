import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import ANY

import pytest

from claimwiki.research import budgets, investigations, outside
from claimwiki.research.budgets import Budget
from support.outside import DeepResearch
from support.services import in_turn
from support.web import Reply, article

BOTH = pytest.mark.parametrize("service", ["openai", "parallel"])
CREATE = {"openai": "/openai/responses", "parallel": "/parallel/v1/tasks/runs"}
MOON = "The pull of the moon raises two tides a day on most coasts of the world."


@pytest.fixture
def deep(services):
    return DeepResearch(services)


@pytest.fixture
def research(wiki):
    return begin(wiki, budget=Budget(outside_runs=3), blocked_domains=["spam.example"])


@pytest.fixture
def do(cli, research):
    return lambda *args, **options: cli("research", "outside", *args, **options)


def begin(wiki, **options):
    scope = ["https://bookmarked.example/private-interest"]
    return investigations.start(wiki, urls=scope, questions=["潮汐的成因？"], **options).research


def spent(wiki, research):
    return budgets.balances(wiki, research, Budget())["outside_runs"].spent


@BOTH
def test_a_report_leads_to_pages_that_can_be_quoted_and_is_not_one(do, cli, deep, web, service):
    web["/moon"] = article("Moon", MOON)
    started = do("start", "--service", service)
    assert do("poll")["state"] == "running"
    assert do("show", exit=1)["error"]["code"] == "no_report"
    cited = [web.url("/moon?utm_source=openai"), "javascript:alert(1)", web.url("/moon")]
    deep.finish(started["remote_id"], "Mostly the moon.", cited)
    assert do("poll", started["run"], "--wait", 30)["state"] == "completed"

    report = do("show")
    assert (report["text"], report["evidence"]) == ("Mostly the moon.", "secondary")
    assert [(c["url"], c["status"]) for c in report["citations"]["items"]] == [
        (web.url("/moon"), "not_fetched")
    ]
    assert not web.requests
    quote = ("claim", "add", "--text", "The moon raises tides.", "--source")
    assert cli.refused(*quote, started["run"], "--quote", "Mostly")["code"] == "unknown_source"

    assert do("fetch", "--allow-private", "--delay", 0)["counts"] == {"ok": 1}
    (page,) = do("show")["citations"]["items"]
    assert cli(*quote, page["source"], "--quote", MOON)["claim"]
    assert "Secondary evidence" in cli.text("research", "outside", "show")


@BOTH
def test_only_the_question_and_the_domain_limits_are_sent(do, deep, service):
    do("start", "--service", service)
    sent = json.dumps(deep.created, ensure_ascii=False)
    assert "潮汐的成因？" in sent
    assert "answer: zh" in sent
    assert "spam.example" in sent
    assert "bookmarked.example" not in sent


def test_nothing_starts_without_a_named_service_a_key_and_budget(wiki, cli, deep, monkeypatch):
    begin(wiki, budget=Budget(outside_runs=0))
    start = ("research", "outside", "start")
    assert cli("research", "outside") == {"total": 0, "items": []}
    assert cli(*start, exit=2)["error"]["code"] == "usage"
    assert cli.refused(*start, "--service", "exa")["code"] == "unknown_service"
    assert cli.refused(*start, "--service", "openai")["code"] == "budget_spent"
    private = ("--question", "What is on http://wiki.corp/plans?")
    assert cli.refused(*start, "--service", "openai", *private)["code"] == "private_url"
    monkeypatch.delenv("OPENAI_API_KEY")
    assert cli.refused(*start, "--service", "openai")["code"] == "missing_key"
    assert not deep.site.requests


def test_the_same_order_is_paid_for_once(wiki, research, do, deep):
    with ThreadPoolExecutor(6) as pool:
        runs = set(pool.map(lambda _: outside.start(wiki, research, "openai").run, range(6)))
    assert (len(runs), len(deep.created), spent(wiki, research)) == (1, 1, 1)
    assert do("start", "--service", "openai", "--again")["run"] not in runs
    assert spent(wiki, research) == 2


@BOTH
@pytest.mark.parametrize("reply", [None, Reply({}, 504), "<html>"], ids=["silence", "504", "html"])
def test_a_lost_answer_never_starts_a_second_run(wiki, research, do, deep, service, reply):
    create = deep.site.routes[CREATE[service]]
    deep.site[CREATE[service]] = lambda request: create(request) and reply
    lost = do("start", "--service", service)
    assert (lost["state"], lost["remote_id"]) == ("unknown", None)
    assert do("start", "--service", service) == do("poll") == lost
    assert do("cancel", exit=1)["error"]["code"] == "cannot_cancel"

    (remote,) = deep.runs
    found = do("attach", remote, "--service", service)
    assert (found["run"], found["state"]) == (lost["run"], "running")
    assert do("start", "--service", service)["run"] == lost["run"]
    assert (len(deep.created), spent(wiki, research), do("list")["total"]) == (1, 1, 1)


def test_a_start_that_is_killed_is_unknown_and_not_repeated(wiki, do, deep):
    ordered, killed = threading.Event(), threading.Event()

    def slow(request):
        deep.create_openai(request)
        ordered.set()
        killed.wait(60)

    deep.site["/openai/responses"] = slow
    start = ["research", "outside", "start", "--service", "openai", "--wiki", wiki.root]
    with subprocess.Popen([sys.executable, "-m", "claimwiki", *start]) as process:
        assert ordered.wait(60)
        assert do("poll")["state"] == "starting"
        process.kill()
    killed.set()
    assert do("start", "--service", "openai")["state"] == "unknown"
    assert len(deep.created) == 1


def test_a_refused_order_costs_nothing_and_may_be_given_again(wiki, research, do, deep):
    broke = Reply({"error": {"message": "No quota", "code": "insufficient_quota"}}, 429)
    deep.site["/openai/responses"] = in_turn(broke, deep.create_openai)
    assert do("start", "--service", "openai", exit=1)["error"]["code"] == "out_of_credit"
    assert spent(wiki, research) == 0
    assert do("start", "--service", "openai")["state"] == "running"


@pytest.mark.parametrize(
    ("report", "changes", "state", "reason"),
    [
        ("", {"status": "failed", "error": {"message": "Broke"}}, "failed", "Broke"),
        (
            "Half",
            {"status": "incomplete", "incomplete_details": {"reason": "cap"}},
            "incomplete",
            "cap",
        ),
        ("", {}, "failed", "it wrote no report"),
        ("", {"status": "a_new_status"}, "running", None),
    ],
)
def test_a_failure_inside_a_200_is_a_failure(do, deep, report, changes, state, reason):
    deep.finish(do("start", "--service", "openai")["remote_id"], report, **changes)
    polled = do("poll")
    assert (polled["state"], polled["reason"]) == (state, reason)
    assert bool(polled["report_sha256"]) == bool(report)


def test_a_poll_that_fails_leaves_the_run_as_it_was(do, deep, monkeypatch):
    monkeypatch.setenv("CLAIMWIKI_SERVICES_RETRIES", "0")
    remote = do("start", "--service", "parallel")["remote_id"]
    deep.runs[remote]["status"] = "completed"
    deep.site[f"/parallel/v1/tasks/runs/{remote}/result"] = Reply({}, 500)
    assert do("poll", exit=1)["error"]["code"] == "service_unavailable"
    deep.finish(remote, {"cause": "月亮"})
    assert do("poll")["state"] == "completed"
    assert "月亮" in do("show")["text"]


def test_cancel_works_where_the_service_can(do, deep):
    do("start", "--service", "parallel")
    assert do("cancel", exit=1)["error"]["code"] == "cannot_cancel"
    do("start", "--service", "openai")
    assert do("cancel")["state"] == "cancelled"
    deep.finish(do("start", "--service", "openai", "--again")["remote_id"], "Done already.")
    assert do("cancel")["state"] == "completed"


def test_attach_follows_another_investigations_run_for_nothing(wiki, research, cli, deep):
    started = outside.start(wiki, research, "openai")
    remote, other = started.remote_id, begin(wiki)
    assert cli("research", "outside", "poll", started.run)["research"] == research
    attach = ("research", "outside", "attach", "--service", "openai", "--research", other)
    assert cli(*attach, remote) == cli(*attach, remote) | {"checked": ANY}
    assert (outside.list_runs(wiki, other).total, spent(wiki, other)) == (1, 0)
    for wrong in ("resp_9", "../files"):
        assert cli.refused(*attach, wrong)["code"] == "unknown_run"
    assert not any("files" in request.path for request in deep.site.requests)


def test_a_saved_report_is_imported_once_with_the_urls_in_it(do, tmp_path):
    path = tmp_path / "报告.md"
    text = (
        "潮汐见 https://a.example/月。See [tides](https://b.example/Tide_(sea)), "
        "<https://me:pw@spam.example/x>\r\nand https://c.example/a?utm_source=chatgpt.com."
    )
    path.write_bytes(text.encode("utf-16"))
    assert do("import", path)["run"] == do("import", path)["run"]
    assert [(page["url"], page["status"]) for page in do("show")["citations"]["items"]] == [
        ("https://a.example/月", "not_fetched"),
        ("https://b.example/Tide_(sea)", "not_fetched"),
        ("https://spam.example/x", "restricted"),
        ("https://c.example/a", "not_fetched"),
    ]
    assert do("import", tmp_path / "none.md", exit=1)["error"]["code"] == "not_found"


def test_a_saved_reply_completes_the_run_that_it_belongs_to(do, deep, tmp_path):
    started = do("start", "--service", "openai")
    path = tmp_path / "reply.json"
    path.write_text(json.dumps(deep.runs["resp_1"]), "utf-8")
    assert do("import", path, exit=1)["error"]["code"] == "no_report"
    deep.finish("resp_1", "The moon.", ["https://a.example/"])
    path.write_text(json.dumps(deep.runs["resp_1"]), "utf-8")
    imported = do("import", path)
    assert (imported["run"], imported["cited"], imported["tokens"]) == (started["run"], 1, 1200)
    assert do("show")["text"] == "The moon."


def test_a_parallel_result_that_is_not_ready_means_still_running(do, deep):
    remote = do("start", "--service", "parallel")["remote_id"]
    deep.runs[remote]["status"] = "completed"  # Its result still answers 408.
    assert do("poll")["state"] == "running"
    deep.finish(remote, "Mostly the moon.")
    assert do("poll")["state"] == "completed"


def test_a_wait_that_would_never_end_is_wrong_usage(cli, research):
    assert "--wait" in cli.text("research", "outside", "poll", "--wait", "nan", exit=2)
