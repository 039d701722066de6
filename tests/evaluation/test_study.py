import json
from xml.etree import ElementTree

import pytest

from claimwiki.base.ids import sha256
from claimwiki.evaluation.uncertainty import mean_interval, roc_auc, sign_test
from support.cli import Cli
from support.evaluations import judgment, load, report_of, run, save, write_suite

cli = Cli()
PLAN = {
    "title": "Old and new",
    "baseline": {"system": "old"},
    "candidate": {"system": "new"},
    "measure": "point_coverage",
    "judge": "model",
}


def frozen(folder, tasks, **plan):
    write_suite(folder, *tasks)
    save(folder / "study.json", PLAN | plan)
    return cli("evaluate", "freeze", folder)


def studied(folder, results, change=None, **plan):
    """Each task's pairs, as points covered of 2, or `x` failed, `?` unjudged, `-` not run."""
    repeats = len(next(iter(results.values())).split())
    freeze = frozen(folder, results, repeats=repeats, **plan)
    runs, judgments = [], []
    for task, pairs in results.items():
        for repeat, pair in enumerate(pairs.split(), 1):
            for system, result in zip(("old", "new"), pair, strict=True):
                name = f"{task}-{repeat}-{system}"
                facts = {"repeat": repeat, "submitted": freeze["time"]}
                facts |= {
                    "frozen_sha256": freeze["sha256"],
                    "report_sha256": sha256(report_of(name)),
                }
                status = "failed" if result == "x" else "completed"
                runs += [] if result == "-" else [run(folder, name, task, system, status, **facts)]
                if result.isdigit():
                    points = {"p1": result >= "1", "p2": result == "2"}
                    judgments.append(judgment(name, points=points))
    runs[-1] |= change or {}
    save(folder / "runs.json", {"runs": runs})
    save(folder / "judgments.json", {"judgments": judgments})
    return cli("evaluate", "study", folder)


def test_every_planned_pair_gets_an_outcome(tmp_path):
    results = {"a": "12", "b": "21", "c": "11", "d": "xx", "e": "x1", "f": "x?", "g": "-2"}
    study = studied(tmp_path, results)
    outcomes = [pair["outcome"] for pair in study["pairs"]]
    assert outcomes == ["win", "loss", "tie", "both_failed", "win", "unresolved", "unresolved"]
    assert study["outcomes"] == {"win": 2, "loss": 1, "tie": 1, "both_failed": 1, "unresolved": 2}
    assert study["pairs"][6]["reason"] == "old has no run"
    assert study["conclusion"] == "unresolved"
    # The five known differences add up to 0.5, and each of the other two lies within ±1.
    assert study["extremes"] == pytest.approx([(0.5 - 2) / 7, (0.5 + 2) / 7])
    assert study["differences"]["cost_usd"]["difference"] is None


def test_a_worked_interval(tmp_path):
    study = studied(tmp_path, {"a": "02 02", "b": "02 11", "c": "12 21"})
    found = study["differences"]["point_coverage"]
    assert found["by_task"] == {"a": 1, "b": 0.5, "c": 0}
    # Mean 0.5 and standard deviation 0.5 over three tasks; t for 2 degrees of freedom is 4.303.
    margin = 4.303 * 0.5 / 3**0.5
    assert found["interval"] == pytest.approx([0.5 - margin, 0.5 + margin], abs=0.001)
    assert (study["sign_test_p"], study["conclusion"]) == (2 * 0.5**2, "no_clear_difference")


@pytest.mark.parametrize(
    ("results", "conclusion", "chance"),
    [
        (dict.fromkeys("abcdef", "02"), "candidate_better", 2 * 0.5**6),
        (dict.fromkeys("abcde", "21") | {"f": "2x"}, "baseline_better", 2 * 0.5**6),
        (dict.fromkeys("abcde", "02"), "no_clear_difference", 2 * 0.5**5),
        ({"a": "02 02 02 02 02 02"}, "no_clear_difference", 1),
    ],
)
def test_six_tasks_can_decide_and_six_repeats_cannot(tmp_path, results, conclusion, chance):
    study = studied(tmp_path, results)
    assert (study["conclusion"], study["sign_test_p"]) == (conclusion, chance)


def test_the_plan_sets_the_margin_and_the_judges(tmp_path):
    assert studied(tmp_path / "a", {"a": "12"}, tie_margin=0.5)["outcomes"]["tie"] == 1
    assert studied(tmp_path / "b", {"a": "12"}, judge="human")["outcomes"]["unresolved"] == 1


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"frozen_sha256": sha256("other")}, "new does not name this frozen plan"),
        ({"submitted": "2001-01-01T00:00:00Z"}, "new is not dated after the freeze"),
        ({"conditions": {"searches": 99}}, "new ran under other conditions"),
        ({"settings": {"model": "large"}}, "new ran with other settings"),
        ({"report_sha256": None}, "new has no hash of its report"),
    ],
)
def test_a_run_that_departs_from_the_plan_resolves_nothing(tmp_path, change, reason):
    [pair] = studied(tmp_path, {"a": "02"}, change)["pairs"]
    assert (pair["outcome"], pair["reason"]) == ("unresolved", reason)


def test_the_first_submission_is_kept(tmp_path):
    frozen(tmp_path, "a", conditions={"searches": 5})
    (tmp_path / "better.md").write_bytes(b"A second try.")
    submit = ("evaluate", "submit", tmp_path, "--task", "a", "--system")
    cli(*submit, "old", "--status", "failed", "--cost", "1")
    cli(*submit, "new", "--status", "timed_out", "--cost", "3", "--condition", "searches=5")
    assert cli(*submit, "new", "--report", tmp_path / "better.md")["first"] is False
    assert cli.refused(*submit, "third", "--status", "failed")["code"] == "not_in_study"
    study = cli("evaluate", "study", tmp_path)
    assert study["outcomes"]["both_failed"] == 1
    assert study["differences"]["cost_usd"]["difference"] == 2
    assert study["set_aside"] == [{"run": "run-3", "reason": "handed in after run-2"}]


@pytest.mark.parametrize("name", ["suite.json", "study.json"])
def test_frozen_files_may_be_laid_out_anew_but_not_changed(tmp_path, name):
    first = frozen(tmp_path, "a")
    content = load(tmp_path / name)
    relaid = json.dumps(content, indent=4, sort_keys=True)
    (tmp_path / name).write_text(relaid, encoding="utf-8-sig", newline="\r\n")
    assert cli("evaluate", "freeze", tmp_path) == first
    save(tmp_path / name, content | {"title": "Easier"})
    for command in ("freeze", "study"):
        error = cli.refused("evaluate", command, tmp_path)
        assert error["code"] == "study_changed" and name in error["message"]


def test_freezing_comes_before_the_runs(tmp_path):
    studied(tmp_path, {"a": "02"})
    (tmp_path / "frozen.json").unlink()
    assert cli.refused("evaluate", "study", tmp_path)["code"] == "not_frozen"
    assert cli.refused("evaluate", "freeze", tmp_path)["code"] == "already_run"


HOSTILE = "<img src=x> | 茶"


def test_the_markdown_report_has_every_pair_and_its_plot(tmp_path):
    studied(tmp_path, {HOSTILE: "02", "b": "1?"})
    cli("evaluate", "study", tmp_path, "-o", tmp_path / "my report.md")
    text = (tmp_path / "my report.md").read_text(encoding="utf-8")
    assert "](my%20report.svg)" in text and HOSTILE not in text
    assert "| b | 1 | 0.50 | unknown | unknown | unresolved: new has no model judgment" in text
    labels = set(ElementTree.parse(tmp_path / "my report.svg").getroot().itertext())
    assert {HOSTILE, "1 unresolved"} <= labels
    assert cli.refused("evaluate", "study", tmp_path, "-o", "r.pdf")["code"] == "unknown_format"


def test_the_html_report_plots_wins_right_of_losses(tmp_path, browser):
    studied(tmp_path, {HOSTILE: "02", "b": "21"}, title=HOSTILE)
    cli("evaluate", "study", tmp_path, "-o", tmp_path / "report.html")
    page = browser.new_page(viewport={"width": 375, "height": 700})
    page.goto((tmp_path / "report.html").as_uri())
    assert (page.inner_text("h1"), page.locator("img").count()) == (HOSTILE, 0)
    win, loss = (dot.bounding_box()["x"] for dot in page.locator(".task circle").all())
    assert win > loss
    assert page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize(("size", "t"), [(2, 12.706), (4, 3.182), (5, 2.776), (30, 2.045)])
def test_intervals_match_the_table_of_t(size, t):
    # One 1 among zeros has a mean of 1/size, and a standard error of 1/size too.
    assert mean_interval([1] + [0] * (size - 1))[1] == pytest.approx((1 + t) / size, abs=0.001)


def test_small_statistics():
    assert mean_interval([1]) is mean_interval([1, 1, 1]) is sign_test(0, 0) is None
    assert sign_test(8, 2) == 2 * (1 + 10 + 45) / 1024
    assert roc_auc([0.9, 0.5], [0.5, 0.1]) == (1 + 1 + 0.5 + 1) / 4
