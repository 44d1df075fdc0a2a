import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.store.search import Part, parse_query
from catalog.store.search.words import spaced_words, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Grünszéky, Małgosia", ["grunszeky", "malgosia"]),
        ("Gru\u0308n STRAßE ﬁne", ["grun", "strasse", "fine"]),
        ("C++11, C# and issue#3", ["c++", "11", "c#", "and", "issue", "3"]),
        ("GPU加速", ["gpu", "加", "速"]),
        ("Ανάλυση Ёлка", ["αναλυση", "елка"]),
        ("high–level snake_case ＧＰＵ", ["high", "level", "snake", "case", "gpu"]),
        ("x" * 70, ["x" * 60, "x" * 10]),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


@given(st.text("abZ09 +#_-.'\"\\éßÅ–™ση加ｱ\u0301\u00a0", max_size=30))
def test_the_quick_way_gives_the_same_words(text):
    assert spaced_words(text).split() == words_of(text)


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("grun", "Tobit Grünewald", ["Grünewald"]),
        ('"of wind"', "Tales of sea and of wind", ["of wind"]),
        ("kite stable", "Stable kites fly", ["Stable kites"]),
        ("author:kite", "Stable kites", []),
        ("并行", "大规模并行计算", ["并行"]),
        ("ite", "Stable kites", []),
    ],
)
def test_where_a_query_matches_a_title(query, text, found):
    assert [text[start:end] for start, end in parse_query(query).spans(text, Part.TITLE)] == found
