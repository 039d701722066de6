import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import pytest

from claimwiki.base.errors import ClaimwikiError
from claimwiki.base.wiki import Wiki
from claimwiki.record import writer
from claimwiki.record.entries import Notice
from claimwiki.review import decisions
from support import crashing, records
from support.author import BOIL, KETTLE
from support.cli import Cli

DEARER = KETTLE.replace("10", "12")


@pytest.fixture
def draft(author):
    return author.draft(f"{KETTLE}[^{author.claim()}]")


def test_review_shows_claims_beside_quotes_the_riskiest_first(cli, author):
    sound = author.claim(BOIL)
    shaky = author.claim(text=DEARER, source=author.source(url="http://nas.local/?token=abc"))
    author.draft(f"{BOIL}[^{sound}] {DEARER}[^{shaky}] Everyone loves it.")
    sheet = author.sheet("kettles")
    assert [claim["id"] for claim in sheet["checked"]] == [shaky, sound]
    assert sheet["checked"][0]["warnings"][0]["code"] == "number"
    assert (sheet["uncited_sentences"], sheet["corrections"]) == (["Everyone loves it."], None)
    assert [url["flags"] for url in sheet["urls"]] == [[], ["private_address", "possible_token"]]
    shown = cli.text("review")
    for words in (sheet["sha256"], DEARER, KETTLE, "Everyone loves it.", "may hold a token"):
        assert words in shown


def test_prose_that_says_more_than_its_claim_is_warned_of(author):
    author.draft(f"{DEARER}[^{author.claim()}]")
    (claim,) = author.sheet("kettles")["checked"]
    assert claim["warnings"] == []
    assert claim["sentences"][0]["warnings"][0]["code"] == "number"


def test_fetched_text_cannot_drive_the_terminal(cli, author):
    author.draft(f"Cheap \u202egood\u009b2J.[^{author.claim()}]")
    assert not {"\u202e", "\u009b"} & set(cli.text("review"))


def test_the_log_says_who_approved_and_how(cli, author, draft):
    done = cli("approve", draft[:12], "--by", "tester", "--note", "Read twice")["items"][0]
    assert (done["page"], done["revision"], done["corrections"]) == ("kettles", 1, 0)
    author.draft(f"{BOIL}[^{author.claim(BOIL)}]", "boiling")
    assert cli("approve", "--all", "--by", "a model", "--model")["items"][0]["corrections"] is None
    one, bulk = (entry["approval"] for entry in author.log())
    assert (one["sha256"], one["kind"], one["bulk"], one["note"]) == (
        draft,
        "human",
        False,
        "Read twice",
    )
    assert (bulk["by"], bulk["kind"], bulk["bulk"]) == ("a model", "model", True)


def test_only_the_bytes_that_were_read_can_be_approved(cli, author, wiki, draft):
    newer = author.draft(f"{BOIL}[^{author.claim(BOIL)}]")
    assert cli.refused("approve", draft, "--by", "tester")["code"] == "outdated_draft"
    assert cli.refused("approve", "0" * 64, "--by", "tester")["code"] == "unknown_draft"
    assert cli.refused("approve", newer[:6], "--by", "tester")["code"] == "unknown_draft"
    assert cli.refused("approve", newer, "--by", " ")["code"] == "invalid_text"
    path = wiki.private / "drafts" / f"{newer}.json"
    path.write_bytes(path.read_bytes().replace(b"four", b"five"))
    assert cli.refused("approve", newer, "--by", "tester")["code"] == "damaged_draft"
    assert author.log() == []


def test_a_draft_is_decided_once(cli, author, draft):
    cli("approve", draft, "--by", "tester")
    assert cli.refused("approve", draft, "--by", "tester")["code"] == "already_decided"
    assert cli("approve", "--all", "--by", "tester")["total"] == 0
    assert len(author.log()) == 1


def test_approval_needs_hashes_or_all_but_not_both(cli, draft):
    assert cli("approve", "--by", "tester", exit=2)["error"]["code"] == "usage"
    assert cli("approve", draft, "--all", "--by", "tester", exit=2)["error"]["code"] == "usage"


def test_what_was_learnt_after_drafting_stops_the_approval(cli, author):
    claim, other = author.claim(), author.claim(BOIL)
    draft = author.draft(f"{KETTLE}[^{claim}]")
    sound = author.draft(f"{BOIL}[^{other}]", "boiling")
    cli("claim", "conflict", claim, author.claim(DEARER))
    assert cli.refused("approve", draft, "--by", "tester")["code"] == "outdated_draft"
    cli("claim", "retract", claim, "--reason", "Misread")
    assert cli.refused("approve", sound, draft, "--by", "tester")["code"] == "claim_retracted"
    assert author.log() == [] and cli("review")["total"] == 2


def test_a_rejection_makes_nothing_public(cli, author, draft):
    assert cli.refused("reject", draft, "--by", "tester", "--rework")["code"] == "invalid_text"
    cli("reject", draft, "--by", "tester", "--rework", "--note", "Add the size")
    assert cli.refused("approve", draft, "--by", "tester")["code"] == "already_decided"
    assert author.sheet("kettles")["note"] == "Add the size"
    assert cli("status")["rework"] == ["kettles"] and author.log() == []


def test_rewording_makes_a_new_draft_and_keeps_the_claims_id(cli, author):
    claim = author.claim(text=DEARER)
    draft = author.draft(f"It is dear.[^{claim}]")
    new = cli("review", "reword", draft, claim, "--text", "It costs $10.")
    assert new["sha256"] != draft and new["corrections"] == 1
    assert cli.refused("approve", draft, "--by", "tester")["code"] == "outdated_draft"
    cli("approve", new["sha256"], "--by", "tester")
    stored = author.stored("kettles", 1)
    assert [(c["id"], c["text"]) for c in stored["claims"]] == [(claim, "It costs $10.")]
    assert stored["sections"][0]["blocks"][0]["spans"][0]["text"] == "It costs $10."
    assert cli("claim", "list")["items"][0]["text"] == "It costs $10."


def test_dropping_a_claim_takes_its_sentences_and_empty_sections(cli, author):
    price, boil = author.claim(), author.claim(BOIL)
    draft = author.draft(f"Both.[^{price}][^{boil}]\n\n## Speed\n\n- {BOIL}[^{boil}]\n- Nice.")
    new = cli("review", "drop", draft, boil, "--by", "tester")["sha256"]
    (section,) = author.sheet(new)["draft"]["sections"]
    assert section["blocks"][0]["spans"] == [{"text": "Both.", "claims": [price]}]
    assert cli.refused("review", "drop", new, price, "--by", "tester")["code"] == "invalid_page"


def test_dropping_a_side_of_a_conflict_needs_a_reason(cli, author):
    ten, twelve = author.claim(), author.claim(DEARER)
    cli("claim", "conflict", ten, twelve)
    drop = ("review", "drop", author.draft(f"{KETTLE}[^{ten}]"), twelve, "--by", "tester")
    assert cli.refused(*drop)["code"] == "open_conflict"
    revised = author.sheet(cli(*drop, "--reason", "Another model")["sha256"])["draft"]
    assert [claim["id"] for claim in revised["claims"]] == [ten]
    assert revised["conflicts"][0]["resolution"]["reason"] == "Another model"


def test_asking_takes_one_decision_for_each_draft_or_one_for_the_rest(cli, author):
    text = f"{KETTLE}[^{author.claim()}]"
    for page in "abcde":
        author.draft(text, page)
    cli.text("review", "--ask", input="y\ntester\nn\ns\na\n")
    assert [(e["page"], e["approval"]["bulk"]) for e in author.log()] == [
        ("a", False),
        ("d", True),
        ("e", True),
    ]
    assert [sheet["page"] for sheet in cli("review")["items"]] == ["c"]


def test_asking_goes_on_after_a_refusal_and_asks_again_for_an_empty_name(cli, author):
    retracted = author.claim()
    author.draft(f"{KETTLE}[^{retracted}]", "a")
    author.draft(f"{BOIL}[^{author.claim(BOIL)}]", "b")
    cli("claim", "retract", retracted, "--reason", "Misread")
    assert "was retracted" in cli.text("review", "--ask", input="y\n \ntester\ny\n")
    assert [entry["page"] for entry in author.log()] == ["b"]
    assert cli.refused("review", "--ask", "b")["code"] == "already_decided"


def test_with_many_drafts_the_way_is_chosen_before_any_is_shown(cli, author):
    text = f"{KETTLE}[^{author.claim(source=author.source(url='http://nas.local/'))}]"
    for number in range(11):
        author.draft(text, f"page-{number}")
    said = cli.text("review", "--ask", input="q\n")
    assert "11 drafts are waiting, with 11 claims and 1 URL" in said and "nas.local" in said
    assert KETTLE not in said and author.log() == []
    assert KETTLE in cli.text("review", "--ask", input="t\nq\n")
    cli.text("review", "--ask", input="a\ntester\n")
    assert [entry["approval"]["bulk"] for entry in author.log()] == [True] * 11


def test_review_says_when_a_draft_brings_back_a_withdrawn_page(cli, author):
    text = f"{KETTLE}[^{author.claim()}]"
    author.approve(text)
    assert not author.sheet(author.draft(text, expected_revision=1))["restores"]
    assert "None to the prose or the claims" in cli.text("review")
    cli("page", "withdraw", "kettles", "--by", "tester", "--reason", "Old")
    assert author.sheet("kettles")["restores"] and "publishes it again" in cli.text("review")


def test_review_says_when_a_claim_is_known_to_be_stale(cli, author, wiki):
    source = author.source()
    sound, stale = author.claim(BOIL), author.claim(source=source)
    text = f"{BOIL}[^{sound}] {KETTLE}[^{stale}]"
    author.approve(text)
    gone = Notice(page="kettles", revision=1, code="source_gone", claim=stale, source=source)
    writer.append_notices(wiki, [gone])
    checked = author.sheet(author.draft(text, expected_revision=1))["checked"]
    assert [(c["id"], len(c["stale"])) for c in checked] == [(stale, 1), (sound, 0)]
    assert "stale: A source's page is gone." in cli.text("review")


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_an_approval_killed_at_any_step_happens_once_or_not_at_all(author, wiki, draft, tmp_path):
    wiki.close()
    for step in count():
        folder = shutil.copytree(wiki.root, tmp_path / f"killed-{step}")
        approve = partial(decisions.approve, Wiki(folder), [draft], records.BULK)
        outcome = crashing.run(approve, folder, step, "kill")
        again = Cli(folder)
        again("approve", "--all", "--by", "tester")
        assert again("review", draft)["items"][0]["state"] == "approved"
        assert [page["revision"] for page in again("page", "list")["items"]] == [1]
        if outcome == crashing.UNTOUCHED:
            break
        assert outcome == crashing.KILLED
    assert step > 3


def test_of_two_approvals_at_once_one_is_refused(author, wiki, draft):
    def approve(_):
        try:
            return decisions.approve(Wiki(wiki.root), [draft], records.BULK).total
        except ClaimwikiError as error:
            return error.code

    with ThreadPoolExecutor() as pool:
        assert set(pool.map(approve, range(2))) == {1, "already_decided"}
    assert len(author.log()) == 1
