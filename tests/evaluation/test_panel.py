from types import SimpleNamespace

import pytest

from claimwiki.base.ids import sha256
from claimwiki.evaluation.panel_files import DIMENSIONS
from support.cli import Cli
from support.evaluations import load, run, save, write_suite

cli = Cli()
CRITICAL = {"finding": "f1", "dimension": "synthesis", "severity": "critical", "text": "Invented."}


@pytest.fixture
def held(tmp_path):
    """One report, with four finished reviews that give every dimension 4."""
    write_suite(tmp_path, "a")
    runs = [
        run(tmp_path, "r1", "a", authors=["The Author"]),
        run(tmp_path, "r2", "a", "b", "failed"),
    ]
    save(tmp_path / "runs.json", {"runs": runs})
    [packet] = cli("evaluate", "packets", tmp_path)["items"]
    name = packet["packet"]

    def review(number, name=None, kind="human", grades=None, **changes):
        filled = load(tmp_path / "packets" / packet["packet"] / "review.json") | {
            "reviewer": {"name": name or f"reviewer-{number}", "kind": kind},
            "scores": dict.fromkeys(DIMENSIONS, 4) | (grades or {}),
            "finished": True,
        }
        save(tmp_path / "reviews" / packet["packet"] / f"{number}.json", filled | changes)

    def dispose(decision, **changes):
        given = {"packet": name, "reviewer": "reviewer-1", "finding": "f1", "decision": decision}
        given |= {"evidence": "The source is at kettles.example.", "by": "editor"}
        save(tmp_path / "dispositions.json", {"dispositions": [given | changes]})

    for number in range(1, 5):
        review(number)
    return SimpleNamespace(
        folder=tmp_path,
        review=review,
        dispose=dispose,
        first=tmp_path / "reviews" / name / "1.json",
        packet=tmp_path / "packets" / name / "packet.md",
        report=tmp_path / runs[0]["report"],
        tally=lambda exit: cli("evaluate", "panel", tmp_path, exit=exit)["items"][0],
    )


def gaps(panel):
    return {gap["code"] for gap in panel["gaps"]}


def test_a_worked_case(held):
    held.review(1, grades={"synthesis": 1})
    held.review(2, grades={"synthesis": "not_assessed"})
    held.review(4, kind="model", grades={"synthesis": "not_assessed", "usefulness": 2})
    result = cli("evaluate", "panel", held.folder)
    [panel] = result["items"]
    assert (panel["status"], panel["verdict"]) == ("complete", "no_critical_failure")
    people, models = panel["scores"]["human"], panel["scores"]["model"]
    expected = {"mean": (1 + 4) / 2, "least": 1, "most": 4, "assessed": 2, "not_assessed": 1}
    assert people["synthesis"] == expected
    assert models["synthesis"]["mean"] is None
    assert (people["usefulness"]["mean"], models["usefulness"]["mean"]) == (4, 2)
    assert result["failed_runs"] == ["r2"]


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda h: h.first.unlink(), "missing_review"),
        (lambda h: h.first.write_bytes(h.first.read_bytes()[:-30]), "unreadable_review"),
        (lambda h: h.review(1, scores={"synthesis": 4}), "unreadable_review"),
        (lambda h: h.review(1, grades={"synthesis": 5}), "unreadable_review"),
        (lambda h: h.review(1, grades={"synthesis": True}), "unreadable_review"),
        (lambda h: h.review(1, grades={"synthesis": 0}), "unreadable_review"),
        (lambda h: h.review(1, finished=False), "cut_off_review"),
        (lambda h: h.review(5, finished=False), "cut_off_review"),
        (lambda h: h.review(1, packet_sha256=sha256("other")), "other_version"),
        (lambda h: h.packet.write_bytes(b"A better report."), "other_version"),
        (lambda h: h.report.write_bytes(b"A better report."), "other_version"),
        (lambda h: h.review(1, "the  author"), "author_review"),
        (lambda h: h.review(1, "tool"), "author_review"),
        (lambda h: h.review(1, "Reviewer-2"), "repeated_reviewer"),
        (lambda h: h.review(1, findings=[CRITICAL | {"severity": "minor"}]), "open_finding"),
        (lambda h: h.dispose("accepted"), "unknown_finding"),
        (lambda h: (h.folder / "packet-key.json").unlink(), "no_packet"),
    ],
)
def test_what_leaves_a_panel_incomplete(held, spoil, code):
    spoil(held)
    panel = held.tally(exit=1)
    assert (panel["status"], panel["verdict"]) == ("incomplete", None)
    assert code in gaps(panel)


def test_no_average_offsets_a_critical_failure(held):
    held.review(1, findings=[CRITICAL])
    assert held.tally(exit=1)["verdict"] == "critical_failure"
    held.dispose("accepted")
    panel = held.tally(exit=1)
    assert {grades["mean"] for grades in panel["scores"]["human"].values()} == {4}
    assert (panel["status"], panel["verdict"]) == ("complete", "critical_failure")


def test_only_evidence_from_a_non_author_dismisses_a_critical_finding(held):
    held.review(1, findings=[CRITICAL], grades={"synthesis": 0})
    held.dispose("dismissed", by="The Author")
    panel = held.tally(exit=1)
    assert (panel["verdict"], gaps(panel)) == ("critical_failure", {"open_finding"})
    held.dispose("dismissed", evidence=" ")
    assert "evidence" in cli.refused("evaluate", "panel", held.folder)["message"]
    held.dispose("dismissed")
    assert held.tally(exit=0)["verdict"] == "no_critical_failure"


def test_a_new_version_needs_a_new_panel(held):
    assert cli("evaluate", "packets", held.folder)["made"] == 0
    held.report.write_bytes(b"A better report.")
    assert cli("evaluate", "packets", held.folder)["made"] == 1
    assert held.tally(exit=1)["reviews"] == 0
    assert held.first.exists()


def test_a_packet_does_not_say_who_wrote_it(tmp_path):
    write_suite(tmp_path, "a")
    entry = run(
        tmp_path, "run-7", "a", "Boiler", authors=["小模型"], settings={"model": "steam-9b"}
    )
    text = "BOILER (steam-9b, run-7) by Acme. 由小模型撰写。A boilerplate {{ lid }} <b>."
    (tmp_path / entry["report"]).write_bytes(text.encode())
    save(tmp_path / "runs.json", {"runs": [entry]})
    [packet] = cli("evaluate", "packets", tmp_path, "--hide", "acme")["items"]
    data = (tmp_path / "packets" / packet["packet"] / "packet.md").read_bytes()
    hidden = (
        "[hidden] ([hidden], [hidden]) by [hidden]. 由[hidden]撰写。A boilerplate {{ lid }} <b>."
    )
    assert f"## The report\n\n{hidden}\n" in data.decode()
    assert (packet["packet_sha256"], packet["report_sha256"]) == (sha256(data), sha256(text))
