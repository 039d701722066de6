import json

import pytest

from claimwiki.base.ids import sha256
from support.cli import Cli
from support.evaluations import judgment, load, run, save, write_suite

cli = Cli()


def claim(*supports):
    return {"text": "It boils.", "citations": [{"source": "s", "supports": s} for s in supports]}


def scored(folder, runs, judgments, tasks=("a", "b")):
    write_suite(folder, *tasks)
    save(folder / "runs.json", {"runs": runs})
    save(folder / "judgments.json", {"judgments": judgments})
    return cli("evaluate", "quality", folder)


def values(group, kind="model"):
    return {name: share["value"] for name, share in group["scores"][kind].items()}


def test_a_worked_case(tmp_path):
    runs = [
        run(tmp_path, "r1", "a", cost_usd=1, seconds=10),
        run(tmp_path, "r2", "a", repeat=2, cost_usd=2, seconds=20),
        run(tmp_path, "r3", "b", status="timed_out", cost_usd=6),
    ]
    both, one = {"p1": True, "p2": True}, {"p1": True, "p2": False}
    judgments = [
        judgment("r1", correct=True, points=both, claims=[claim(True, False), claim()]),
        judgment("r2", correct=False, points=one, claims=[claim(True)]),
    ]
    [group] = scored(tmp_path, runs, judgments)["groups"]
    # Task a is the mean of its two repeats. Task b failed: it scores 0, and cites nothing.
    assert values(group) == {
        "correctness": ((1 + 0) / 2 + 0) / 2,
        "point_coverage": ((1 + 0.5) / 2 + 0) / 2,
        "citation_support": (0.5 + 1) / 2,
        "citation_coverage": ((0.5 + 1) / 2 + 0) / 2,
    }
    assert (group["runs"], group["failed_runs"], group["scores"]["human"]) == (3, 1, None)
    assert group["cost_usd"] == {"total": 9, "mean": 3, "known_total": 9, "unknown_runs": 0}
    assert group["seconds"] == {"total": None, "mean": None, "known_total": 30, "unknown_runs": 1}


def test_what_was_not_judged_or_not_run_is_null_within_bounds(tmp_path):
    runs = [run(tmp_path, "r1", "a"), run(tmp_path, "r2", "b")]
    half_done = judgment("r1", correct=True, points={"p1": True}, claims=[claim(True), claim(None)])
    [group] = scored(tmp_path, runs, [half_done], tasks="abcd")["groups"]
    assert set(values(group).values()) == {None}
    assert group["missing_tasks"] == ["c", "d"]
    correctness = group["scores"]["model"]["correctness"]
    assert (correctness["least"], correctness["most"], correctness["unjudged_runs"]) == (0.25, 1, 1)
    assert group["scores"]["model"]["citation_support"]["scored_runs"] == 0
    assert "unknown (from 0.25 to 1.00; 1 run not" in cli.text("evaluate", "quality", tmp_path)


def test_people_and_models_are_scored_apart(tmp_path):
    judgments = [
        judgment("r1", "human", "tester", correct=False),
        judgment("r1", "model", "m1", correct=True),
        judgment("r1", "model", "m2", correct=False),
    ]
    [group] = scored(tmp_path, [run(tmp_path, "r1", "a")], judgments, tasks="a")["groups"]
    assert (values(group, "human")["correctness"], values(group)["correctness"]) == (0, 0.5)


def test_a_judgment_of_other_bytes_is_set_aside(tmp_path):
    entry = run(tmp_path, "r1", "a")
    (tmp_path / entry["report"]).write_text("A better report.", encoding="utf-8")
    result = scored(tmp_path, [entry], [judgment("r1", correct=True)], tasks="a")
    assert result["set_aside"] == [{"run": "r1", "reason": "judge judged other bytes"}]
    assert result["groups"][0]["scores"] == {"human": None, "model": None}


def test_runs_under_different_conditions_are_not_pooled(tmp_path):
    runs = [
        run(tmp_path, "r1", "a", conditions={"searches": 5, "web": True}),
        run(tmp_path, "r2", "b", conditions={"web": True, "searches": 5}),
        run(tmp_path, "r3", "a", conditions={"searches": 50, "web": True}),
        run(tmp_path, "r4", "a", conditions={"searches": 5, "web": True}, settings={"model": "m"}),
    ]
    assert [group["runs"] for group in scored(tmp_path, runs, [])["groups"]] == [2, 1, 1]


@pytest.mark.parametrize(
    ("change", "judged", "code", "said"),
    [
        ({"task": "z"}, {}, "invalid_file", "unknown task 'z'"),
        ({"report": None}, {}, "invalid_file", "needs a report"),
        ({"report": "../outside.md"}, {}, "invalid_file", "outside the folder"),
        ({"report": "lost.md"}, {}, "not_found", "lost.md"),
        ({"report_sha256": sha256("other")}, {}, "report_changed", "has changed"),
        ({"cost_usd": -1}, {}, "invalid_file", "runs.0.cost_usd"),
        ({"seconds": float("nan")}, {}, "invalid_file", "runs.0.seconds"),
        ({}, {"run": "r9"}, "invalid_file", "no run 'r9'"),
        ({}, {"points": {"p9": True}}, "invalid_file", "no point 'p9'"),
        ({}, {"judge": {"name": "judge"}}, "invalid_file", "judge.kind"),
    ],
)
def test_bad_files_are_refused(tmp_path, change, judged, code, said):
    write_suite(tmp_path, "a")
    save(tmp_path / "runs.json", {"runs": [run(tmp_path, "r1", "a") | change]})
    save(tmp_path / "judgments.json", {"judgments": [judgment("r1") | judged]})
    error = cli.refused("evaluate", "quality", tmp_path)
    assert error["code"] == code and said in error["message"]


def test_one_judge_cannot_vote_twice(tmp_path):
    scored(tmp_path, [run(tmp_path, "r1", "a")], [])
    twice = [judgment("r1"), judgment("r1", judge="JUDGE")]
    save(tmp_path / "judgments.json", {"judgments": twice})
    assert "given twice" in cli.refused("evaluate", "quality", tmp_path)["message"]


def test_submitted_runs_are_kept_and_scored(tmp_path):
    folder, report = tmp_path / "评测 one", tmp_path / "report.md"
    suite = {"title": "水壶", "tasks": [{"task": "价格", "question": "多少钱？"}]}
    folder.mkdir()
    (folder / "suite.json").write_text(json.dumps(suite, ensure_ascii=False), encoding="utf-16")
    assert cli.refused("evaluate", "quality", folder)["code"] == "no_runs"
    submit = ("evaluate", "submit", folder, "--system", "tool", "--task")
    for unreadable, code in ((b" \n", "missing_report"), (b"%PDF\x81\xff", "bad_encoding")):
        report.write_bytes(unreadable)
        assert cli.refused(*submit, "价格", "--report", report)["code"] == code
    report.write_bytes("十美元。".encode())
    assert cli.refused(*submit, "价格")["code"] == "missing_report"
    assert cli.refused(*submit, "other", "--report", report)["code"] == "unknown_task"
    assert cli.refused(*submit, "价格", "--report", report, "--cost", "-1")["code"] == "invalid_run"
    conditions = ("--condition", "searches=5", "--condition", "python=3.10")
    made = cli(*submit, "价格", "--report", report, *conditions)
    assert made == {"run": "run-1", "report_sha256": sha256("十美元。"), "first": True}
    report.unlink()
    assert load(folder / "runs.json")["runs"][0]["conditions"] == {"searches": 5, "python": "3.10"}
    assert cli("evaluate", "quality", folder)["groups"][0]["cost_usd"]["total"] is None
