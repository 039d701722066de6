"""Rewording a claim that table cells and shared sentences cite."""

import pytest

from support.author import BOIL, KETTLE

DEARER = KETTLE.replace("10", "12")
SHARED = "It costs $12 and boils in four minutes."


@pytest.fixture
def claims(author):
    return author.claim(text=DEARER), author.claim(BOIL)


@pytest.fixture
def draft(author, claims):
    price, boil = claims
    table = f"| Kettle | Price |\n|-|-|\n| Small | $12[^{price}] |"
    return author.draft(f"{SHARED}[^{price}][^{boil}]\n\n{table}")


def sentences(sheet, claim):
    (checked,) = (each for each in sheet["checked"] if each["id"] == claim)
    return [(each["text"], each["row"], len(each["warnings"])) for each in checked["sentences"]]


def test_a_cell_and_a_shared_sentence_keep_their_words_and_warnings(cli, author, claims, draft):
    price, boil = claims
    said = cli.text("review", "reword", draft, price, "--text", KETTLE)
    assert "still citing it: “$12”" in said and SHARED in said
    sheet = author.sheet("kettles")
    assert sentences(sheet, price) == [(SHARED, None, 1), ("$12", "Small | $12", 1)]
    assert sentences(sheet, boil) == [(SHARED, None, 1)]
    assert sheet["warnings"] == 2, "A sentence with two markers is counted once."
    shown = cli.text("review")
    assert "[-$12-]{+$10+}" in shown and "its row: Small | $12" in shown


def test_the_reviewer_gives_them_new_words(cli, author, claims, draft):
    price, boil = claims
    fixed = SHARED.replace("12", "10")
    first = cli("review", "reword", draft, price, "--text", KETTLE, "--sentence", "$12", "$10")
    second = cli("review", "reword", first["sha256"], price, "--sentence", SHARED, fixed)
    sheet = author.sheet(second["sha256"])
    assert (sheet["warnings"], sheet["corrections"]) == (0, 2)
    assert sentences(sheet, boil) == [(fixed, None, 0)]
    assert "Small | [-$12-]{+$10+}" in cli.text("review"), "The diff starts at the author's draft."


def test_only_prose_that_cites_the_claim_can_be_given_new_words(cli, claims, draft):
    reword = ("review", "reword", draft, claims[1])
    assert cli.refused(*reword, "--sentence", "$12", "$10")["code"] == "unknown_sentence"
    assert cli.refused(*reword, "--sentence", SHARED, " ")["code"] == "invalid_text"
    assert cli.refused(*reword, "--sentence", SHARED, SHARED)["code"] == "unchanged"
    assert cli(*reword, exit=2)["error"]["code"] == "usage"


def test_the_claim_word_for_word_follows_it_and_keeps_its_other_markers(cli, author, claims):
    price, boil = claims
    draft = author.draft(f"{DEARER}[^{price}][^{boil}]")
    assert author.sheet(draft)["corrected"] is None
    new = cli("review", "reword", draft, price, "--text", KETTLE)["sha256"]
    (block,) = author.sheet(new)["draft"]["sections"][0]["blocks"]
    assert block["spans"] == [{"text": KETTLE, "claims": [price, boil]}]
