import pytest

from catalog.store.search.stems import compounds_in, stem_of

ALIKE = """
    compression compressing compressed | strategy strategies | modelling modeling models | optimal optimum optima
    optimisation optimization optimising optimizer | analyse analyze analysis analysing analyses | behaviour behavior
    neighbourhood neighborhoods | centre center centred centers | catalogue catalog | programme program programming
    haemoglobin hemoglobin | paediatric pediatric | matrix matrices | grey gray | criticise criticize | labelled labeled
    precise precision | noise noises | supervised supervision | licence license | manoeuvre maneuver | ageing aging
"""
APART = ["four for", "tour tor", "prise prize", "raise raze", "acre acer", "poet pet", "c++ c", "2015 2016"]


@pytest.mark.parametrize("words", [group.split() for line in ALIKE.strip().splitlines() for group in line.split("|")])
def test_forms_and_spellings_share_a_stem(words):
    assert len({stem_of(word) for word in words}) == 1


@pytest.mark.parametrize("words", APART)
def test_other_words_do_not(words):
    one, other = words.split()
    assert stem_of(one) != stem_of(other)


def test_a_compound_has_the_stem_of_its_parts_joined():
    compounds = compounds_in("Multi-level I/O (non‐linear), 3-D and a - b")
    assert compounds == ["multi level", "i o", "non linear"]
    assert [stem_of(compound) for compound in compounds] == [
        stem_of(word) for word in ("multilevels", "io", "nonlinear")
    ]
