import json
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

from claimwiki.research import answers
from support.investigating import FACTS, fetch, start, stock
from support.services import fake_services

HOSTS, ROUNDS, SEARCHES, FETCHES = 8, 6, 20, 101

HOST = """
import json, sys
from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.wiki import Wiki
from claimwiki.capture.settings import FetchSettings
from claimwiki.research import answers, claims, gathering

folder, research, source, name, rounds = sys.argv[1:]
wiki, outcomes = Wiki(folder), []

def attempt(kind, call, *arguments, **options):
    try:
        result = call(wiki, research, *arguments, **options)
        outcomes.append([kind, "replayed" if result.replayed else "paid"])
    except ClaimwikiError as error:
        outcomes.append([kind, error.code])

print("ready", flush=True)
sys.stdin.readline()
attempt("shared", gathering.search, "everyone asks this", operation="shared")
attempt("fetch", gathering.fetch, [], FetchSettings(allow_private=True))
for n in range(int(rounds)):
    attempt("search", gathering.search, f"kettle {name} {n}")
    quote = claims.Quote(source=source, quote="small kettle")
    new = claims.NewClaim(text=f"Claim {name} {n}", evidence=[quote])
    made = claims.add(wiki, new, research=research)
    answers.answer(wiki, research, "q1", f"Answer {name} {n}", [made.id], by=name)
print(json.dumps(outcomes))
"""


def test_eight_processes_lose_nothing_and_overspend_nothing(cli, wiki, web, monkeypatch):
    small = stock(web)["small"]
    urls = [small, *(web.url(f"/dead{n}") for n in range(130))]
    research = start(cli, urls, "-q", "Which?", "--searches", SEARCHES, "--fetches", FETCHES)
    source = fetch(cli, small)["small"]
    with fake_services(monkeypatch) as services, ExitStack() as stack:
        services.add("https://shop.example/", FACTS["small"])
        services.use("exa")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", HOST, str(wiki.root), research, source]
        hosts = [
            stack.enter_context(subprocess.Popen([*command, f"host{n}", str(ROUNDS)], **pipes))
            for n in range(HOSTS)
        ]
        assert [host.stdout.readline() for host in hosts] == ["ready\n"] * HOSTS
        for host in hosts:
            host.stdin.close()
        outcomes = Counter(tuple(each) for host in hosts for each in json.load(host.stdout))

    assert outcomes["shared", "paid"] == 1
    assert outcomes["shared", "replayed"] + outcomes["shared", "operation_running"] == HOSTS - 1
    assert outcomes["search", "paid"] == SEARCHES - 1
    assert outcomes["search", "budget_spent"] == HOSTS * ROUNDS - (SEARCHES - 1)
    assert len(services.requests("exa")) == SEARCHES
    pages = [request.path for request in web.requests if request.path != "/robots.txt"]
    assert len(pages) == len(set(pages)) == FETCHES

    status = cli("research", "status")
    assert [status["budget"][kind]["spent"] for kind in ("searches", "fetches")] == [
        SEARCHES,
        FETCHES,
    ]
    assert status["coverage"]["urls"]["accounted"] == FETCHES
    assert (status["claims"], status["operations"]) == (HOSTS * ROUNDS, [])
    assert len({answer.text for answer in answers.history(wiki, research)["q1"]}) == HOSTS * ROUNDS
