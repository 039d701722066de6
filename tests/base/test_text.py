import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwiki.base import text


@pytest.mark.parametrize(
    "expected",
    [
        ["It costs $10.50 today.", "Is that much?", "No!"],
        ["Use a tool, e.g. Git, with care.", "Dr. Who said “Stop.”", "He left."],
        ["茶很好。", "“真的吗？”", "是的！"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    whole = " ".join(expected)
    assert [whole[start:end] for start, end in text.sentences(whole)] == expected


@given(st.text("ab. 。!\nA"))
def test_sentences_lose_nothing_but_spacing(whole):
    joined = "".join(whole[start:end] for start, end in text.sentences(whole))
    assert "".join(joined.split()) == "".join(whole.split())


def test_chinese_terms_are_pairs():
    assert text.terms("SQLite全文检索, 茶") == ["sqlite", "全文", "文检", "检索", "茶"]


def test_language_is_that_of_most_of_the_text():
    assert text.language("用 apt install 命令安装软件包") == "zh"
    assert text.language("The word 茶 means tea") == "en"
