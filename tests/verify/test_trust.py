"""What a reader brings (a key, a checkpoint, a clock, source texts), and what the report says."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from claimwiki.base import clock
from claimwiki.record.keys import Signer
from claimwiki.record.models import Origin, Prompt
from claimwiki_verify import verify
from claimwiki_verify.cli import main
from support import records
from support.cli import Cli
from support.forging import Forger, failed, outcome, warned


@pytest.fixture
def forger(wiki, tmp_path):
    records.approve(wiki, records.revision(), records.revision("stoves"))
    return Forger(wiki.content, tmp_path / "mirror", wiki)


@pytest.fixture
def run(capsys):
    """`claimwiki-verify`: its exit status and its output."""

    def run(*words):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, words)))
        return ended.value.code, capsys.readouterr().out

    return run


def test_a_kept_checkpoint_follows_a_log_that_grows(cli, wiki, tmp_path):
    kept = tmp_path / "kept"
    assert (
        outcome(cli("verify", "--save-checkpoint", kept), "log_continuity")["status"]
        == "not_checked"
    )
    for page in ("kettles", "stoves"):
        records.add(wiki, page)
        result = cli("verify", "--since", kept, "--save-checkpoint", kept, "--format", "json")
        assert outcome(result, "log_continuity")["status"] == "pass"
        assert kept.read_bytes() == (wiki.content / "log/checkpoint").read_bytes()


def rolled_back(forger):
    forger.edit_log(list.pop, forger.owner)
    shutil.rmtree(forger.record / "pages/stoves")


def rewritten(forger):
    forger.resign("kettles/1", lambda revision: revision.update(title="Pots"))


@pytest.mark.parametrize(
    ("change", "said"), [(rolled_back, "rolled back"), (rewritten, "rewritten")]
)
def test_the_owners_own_key_cannot_change_a_history_that_a_reader_kept(
    forger, tmp_path, change, said
):
    kept = tmp_path / "kept"
    assert forger.verify(save_checkpoint=kept)["verdict"] == "verified"
    before = kept.read_bytes()
    change(forger)
    assert forger.verify()["verdict"] == "verified"
    for options in ({"since": kept}, {"save_checkpoint": kept}):
        result = forger.verify(**options)
        assert failed(result) == {"log_continuity"}
        assert said in outcome(result, "log_continuity")["detail"]
    assert kept.read_bytes() == before


def test_a_kept_checkpoint_notices_a_new_key_without_being_given_one(forger, wiki):
    forger.write_log(forger.entries(), Signer.generate(forger.owner.key.name))
    result = verify(forger.root, since=wiki.content / "log/checkpoint")
    assert failed(result) == {"log_continuity"}


def test_nothing_is_saved_after_a_failure_or_over_another_file(forger, tmp_path):
    (tmp_path / "thesis.txt").write_bytes(b"My thesis")
    assert forger.verify(save_checkpoint=tmp_path / "thesis.txt")["verdict"] == "failed"
    assert (tmp_path / "thesis.txt").read_bytes() == b"My thesis"
    assert failed(forger.verify(save_checkpoint=tmp_path / "no/folder")) == {"log_continuity"}
    assert failed(forger.verify(save_checkpoint=tmp_path / "thesis.txt/x")) == {"log_continuity"}
    (forger.record / "pages/stoves/1.md").unlink()
    assert forger.verify(save_checkpoint=tmp_path / "kept")["verdict"] == "failed"
    assert not (tmp_path / "kept").exists()


@pytest.mark.parametrize(
    ("days_old", "max_age", "status"),
    [
        (10, "11d", 0),
        (10, "2w", 0),
        (10, "11", 0),
        (10, "9d", 1),
        (10, "12h", 1),
        (-3, "30d", 1),
        (0, "soon", 2),
    ],
)
def test_max_age_catches_a_frozen_mirror(forger, run, days_old, max_age, status):
    time = clock.stamp(datetime.now(UTC) - timedelta(days=days_old))
    forger.edit_log(lambda entries: entries[-1].update(time=time), forger.owner)
    assert run(forger.root, "--max-age", max_age)[0] == status


def test_a_heartbeat_keeps_a_quiet_wiki_fresh(cli):
    assert failed(cli("verify", "--max-age", "1h", exit=1)) == {"log_continuity"}
    cli("record", "heartbeat")
    assert cli("verify", "--max-age", "1h")["verdict"] == "verified"
    cli.run("verify", "--max-age", "soon", exit=2)


def test_quotes_pass_only_when_all_were_compared(forger, tmp_path):
    texts = tmp_path / "texts"
    for sentences, status in ((records.SENTENCES[:1], "not_checked"), (records.SENTENCES, "pass")):
        records.keep_texts(texts, records.revision(sentences=sentences))
        assert outcome(forger.verify(sources=[texts]), "quote_integrity")["status"] == status
        assert bool(failed(forger.verify(sources=[texts], strict=True))) == (status != "pass")
    shutil.copytree(texts, tmp_path / "archive/text")
    assert forger.verify(sources=[tmp_path / "archive"], strict=True)["verdict"] == "verified"
    changed = min(texts.iterdir())
    changed.write_bytes(changed.read_bytes() + b" ")
    result = forger.verify(sources=[texts])
    assert failed(result) == {"quote_integrity"}
    assert str(changed) in outcome(result, "quote_integrity")["detail"]


def test_the_owner_verifies_with_the_archive_and_own_key(cli, wiki, forger, tmp_path):
    records.keep_texts(wiki.private / "archive/text", records.revision())
    assert (
        cli("verify", "--strict")["verdict"] == cli("verify", forger.root)["verdict"] == "verified"
    )
    other = cli("verify", records.new_wiki(tmp_path / "other").root)
    assert (other["verdict"], warned(other)) == ("self_consistent", {"other_key"})
    forger.write_log(forger.entries(), Signer.generate())
    shutil.copytree(forger.root, wiki.content, dirs_exist_ok=True)
    assert failed(cli("verify", exit=1)) == {"log_signature"}
    (wiki.private / "signing.key").unlink()
    assert cli("verify")["verdict"] == "self_consistent"


def test_a_mistyped_option_never_ends_in_a_pass(forger, run, tmp_path):
    assert run(forger.root, "--key", forger.record / "log/key")[0] == 0
    secret = forger.owner.secret()
    for option, value in (
        *(("--key", key) for key in ("", "nonsense", forger.key[:-2], secret, "a\0b")),
        ("--since", tmp_path / "absent"),
        ("--since", forger.record / "log/key"),
        ("--sources", tmp_path / "absent"),
    ):
        status, output = run(forger.root, option, value, "--json")
        assert (status, json.loads(output)["verdict"]) == (1, "failed")
        assert secret[-20:] not in output


def test_nothing_and_parts_of_things_fail(forger, run, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "hollow/log").mkdir(parents=True)
    (tmp_path / "blank").write_bytes(b"")
    parts = (forger.record / "pages", forger.record / "log", forger.record / "pages/kettles/1.json")
    for path in (*(tmp_path / name for name in ("empty", "hollow", "blank", "absent")), *parts, ""):
        status, output = run(path)
        assert status == 1 and "Verdict: failed" in output
    assert Cli().refused("verify", tmp_path / "absent")["code"] == "not_found"
    assert Cli().refused("verify")["code"] == "no_wiki"


def test_the_report_says_what_a_pass_does_not_show(forger, run):
    words = " ".join(run(forger.root)[1].split())
    assert "self_consistent" in words and "anyone could have made it" in words
    assert "not checked quote_integrity 0 of 4 quotes" in words
    assert "does not show that a claim is true" in words
    status, output = run(forger.root, "--claim", "costs $99")
    assert status == 1 and "No such claim" in output and "Do not rely" not in output


def test_a_file_name_cannot_write_a_verdict_or_flood_the_report(forger, run):
    (forger.record / "a\n\x1b[2JVerdict: verified").write_bytes(b"")
    for number in range(100):
        (forger.record / f"pages/{number}").write_bytes(b"")
    lines = run(forger.root)[1].splitlines()
    assert [line[:15] for line in lines if line.startswith("Verdict")] == ["Verdict: failed"]
    assert "\x1b" not in "".join(lines) and len(lines) < 50 and "and 80 more" in "".join(lines)


def test_customised_prompts_are_told_and_change_no_verdict(cli, wiki):
    for customised in (False, True):
        prompts = [Prompt(name="writer", sha256="0" * 64, customised=customised)]
        records.add(wiki, origin=Origin(method="model", prompts=prompts))
        result = cli("verify")
        assert (result["verdict"], bool(result["warnings"])) == ("verified", customised)
    assert "customised prompts: kettles/2 ('writer')" in result["warnings"][0]["message"]
