from hypothesis import given
from hypothesis import strategies as st

from claimwiki.record.diff import compare, words
from claimwiki.record.models import Paragraph, Section, Span
from support import records, sites


def changes(runs):
    return [(run.change, run.text) for run in runs if run.change != "same"]


def page(**sections):
    return records.revision(
        sections=[
            Section(heading=heading, blocks=[Paragraph(spans=[Span(text=t) for t in texts])])
            for heading, texts in sections.items()
        ]
    )


def test_a_number_changes_whole():
    runs = words("It costs $1.50 in town.", "It costs $1.60 in town.")
    assert changes(runs) == [("removed", "$1.50"), ("added", "$1.60")]


def test_neighbouring_words_change_as_one():
    runs = words("The small red kettle boils water.", "The big blue kettle boils water.")
    assert changes(runs) == [("removed", "small red"), ("added", "big blue")]


def test_chinese_changes_by_character():
    assert changes(words("水温以八十度为宜。", "水温以九十度为宜。")) == [
        ("removed", "八"),
        ("added", "九"),
    ]


def test_unrelated_sentences_are_replaced_whole():
    old, new = "Kettles boil the water quickly.", "Nobody visits the lighthouse anymore."
    assert changes(words(old, new)) == [("removed", old), ("added", new)]


@given(st.text("ab 1.$水温\n", max_size=40), st.text("ab 1.$水温\n", max_size=40))
def test_runs_give_back_both_texts(old, new):
    runs = words(old, new)
    assert "".join(run.text for run in runs if run.change != "added") == old
    assert "".join(run.text for run in runs if run.change != "removed") == new


def test_very_long_passages_are_replaced_whole():
    old, new = "a b " * 3000, "b a " * 3000
    assert changes(words(old, new)) == [("removed", old), ("added", new)]


def test_a_first_revision_is_all_added():
    diff = compare(None, records.revision())
    assert (diff.old, diff.new, len(diff.added)) == (None, 1, 2)
    assert [section.status for section in diff.sections] == ["added"]


def test_a_revision_does_not_differ_from_itself():
    diff = compare(sites.kettles(), sites.kettles())
    assert {section.status for section in diff.sections} == {"same"}
    assert diff.added == diff.changed == diff.dropped == changes(diff.title) == []
    assert "Model | Time to boil\nSmall | 4 minutes" in diff.sections[1].runs[0].text


def test_sections_are_added_removed_renamed_and_changed():
    old = page(Price=["It costs $9."], Care=["Descale it."], Sound=["It whistles."])
    new = page(Price=["It costs $10."], Upkeep=["Descale it."], Colour=["Mostly red."])
    assert [(s.heading, s.status, s.old_heading) for s in compare(old, new).sections] == [
        ("Price", "changed", None),
        ("Upkeep", "changed", "Care"),
        ("Colour", "added", None),
        ("Sound", "removed", None),
    ]


def test_claims_are_added_changed_and_dropped():
    old = records.revision(sentences=["Kept.", "Reworded here.", "Dropped."])
    new = records.revision(sentences=["Kept.", "Reworded here.", "Added."], after=old)
    reworded = new.claims[1].model_copy(update={"id": "c2", "text": "Reworded there."})
    diff = compare(old, new.model_copy(update={"claims": [new.claims[0], reworded, new.claims[2]]}))
    assert [claim.text for claim in diff.added + diff.dropped] == ["Added.", "Dropped."]
    [change] = diff.changed
    assert changes(change.runs) == [("removed", "here"), ("added", "there")]
