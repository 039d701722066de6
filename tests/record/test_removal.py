import pytest

from claimwiki.record import reader
from support import records
from support.forging import outcome, warned

SECRET = "The door code is 4711."


def published(wiki):
    return b"".join(path.read_bytes() for path in wiki.content.rglob("*") if path.is_file())


def test_a_withdrawn_page_keeps_its_revisions_and_can_come_back(cli, wiki):
    records.add(wiki)
    assert cli("page", "withdraw", "kettles", "--reason", "Out of date")["revision"] == 1
    record = reader.Record(wiki.content)
    assert record.history("kettles").withdrawal.reason == "Out of date"
    assert list(record.current()) == [] and record.revision("kettles", 1).title == "Kettles"
    assert (
        cli.refused("page", "withdraw", "kettles", "--reason", "x")["code"] == "already_withdrawn"
    )
    assert records.add(wiki) == reader.current(wiki, "kettles")
    assert cli("verify")["verdict"] == "verified"


def test_a_redaction_removes_files_and_shared_texts_and_is_reported(cli, wiki):
    first = records.add(wiki, sentences=[SECRET, "It is blue."])
    records.add(wiki, sentences=["It is blue."])
    records.keep_texts(wiki.content / "sources", first)
    done = cli("page", "redact", "kettles", "--revision", 1, "--reason", "A code", "--by", "tester")
    assert len(done["removed"]) == 3 and "Git history" in done["warnings"][0]
    assert SECRET.encode() not in published(wiki)
    assert reader.current(wiki, "kettles").parent.encode() in published(wiki)
    result = cli("verify", "--strict")
    assert result["verdict"] == "verified" and warned(result) == {"redacted"}
    assert "kettles/1" in outcome(result, "revision_hashes")["detail"]


def test_a_wholly_redacted_page_can_be_written_again(cli, wiki):
    records.add(wiki, sentences=[SECRET])
    assert "Git history" in cli.text("page", "redact", "kettles", "--reason", "A code")
    assert reader.current(wiki, "kettles") is None and not (wiki.content / "pages/kettles").exists()
    assert cli.refused("export", "kettles")["code"] == "redacted"
    assert records.add(wiki).revision == 2 and cli("verify")["verdict"] == "verified"


def test_bad_requests_change_nothing(cli, wiki):
    records.add(wiki)
    cli("page", "redact", "kettles", "--reason", "x")
    before = published(wiki)
    for words, code in {
        ("withdraw", "stoves", "--reason", "x"): "unknown_page",
        ("redact", "../log", "--reason", "x"): "unknown_page",
        ("withdraw", "kettles", "--reason", " "): "invalid_text",
        ("redact", "kettles", "--reason", "x", "--revision", 2): "unknown_revision",
        ("redact", "kettles", "--reason", "x"): "already_redacted",
    }.items():
        assert cli.refused("page", *words)["code"] == code
    assert published(wiki) == before


@pytest.mark.parametrize("action", ["withdraw", "redact"])
def test_a_reason_may_be_left_out_and_the_log_says_so(cli, wiki, action):
    records.add(wiki)
    cli("page", action, "kettles")
    assert reader.current(wiki, "kettles") is None and cli("verify")["verdict"] == "verified"
    assert b"No reason was given." in (wiki.content / "log/entries.jsonl").read_bytes()
