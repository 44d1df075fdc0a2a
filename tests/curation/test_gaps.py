import pytest

from catalog.curation import gaps
from catalog.curation.review import KINDS


def suggestion(finder):
    (gap,) = finder()
    return next(((each.value, each.is_sure) for each in gap.suggestions.values()), None)


@pytest.mark.parametrize(
    ("key", "fields", "expected"),
    [
        ("k", "crossref = {WIND16}", ("2016", True)),
        ("k", "crossref = {WIND98-wip}", ("1998", True)),
        ("k15", "crossref = {WIND16}", ("2016", True)),
        ("k2015", "crossref = {WIND16}", ("2016", False)),
        ("k", "booktitle = {Wind 2011}", ("2011", True)),
        ("marsland2019kites", "", ("2019", True)),
        ("Marsland:kaw09b", "", ("2009", False)),
        ("Marsland:kaw09", "url = {https://example.org/submit/wind09-kites.pdf}", ("2009", True)),
        ("k", "url = {https://example.org/2014/kites}", ("2014", False)),
        ("k", "url = {https://arxiv.org/abs/1904.10414}", ("2019", False)),  # It may have appeared later.
        ("k", "url = {https://example.org/id/120145}", None),
        ("win64", "", None),
        ("k2099", "", None),
    ],
)
def test_the_suggested_year(add_bibtex, key, fields, expected):
    add_bibtex(f"@inproceedings{{{key}, title = {{Kites}}, publisher = {{P}}, {fields}}}")
    assert suggestion(gaps.missing_years) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("url = {https://example.org/content/pdf/10.5555%2Fkite.1.pdf?x=1}", ("10.5555/kite.1", True)),
        ("url = {https://example.org/article/10.5555/kite/2841}", ("10.5555/kite/2841", False)),
        ("url = {http://delivery.acm.org/10.1145/1230000/1234567/p1-kites.pdf}", None),
        ("url = {https://www.nature.com/articles/s1-2}", ("10.1038/s1-2", False)),
        ("remark = {see 10.5555/kite}", ("10.5555/kite", False)),
        ("code = {https://example.org/10.5555/kit}", None),
    ],
)
def test_the_suggested_doi(add_bibtex, fields, expected):
    add_bibtex(f"@article{{k, title = {{Kites}}, journal = {{J}}, year = 2020, {fields}}}")
    assert suggestion(gaps.missing_dois) == expected


@pytest.mark.parametrize(
    ("names", "sure"),
    [
        (["Ilka Marsland", "Ilka R. Marsland"], 1),
        (["Ilka Ruth Marsland", "Ilka Marsland"], 0),  # A whole further name may be another person's.
    ],
)
def test_two_authors_are_surely_one_only_if_a_name_abbreviates_the_other(db, add_bibtex, names, sure):
    for number, name in enumerate(names):  # Imported apart from their co-authors, they are not linked at once.
        add_bibtex(f"@misc{{k{number}, title = {{Kites {number}}}, author = {{{name}}}}}", f"{number}.bib")
    for number, name in enumerate(names):
        add_bibtex(
            f"@misc{{m{number}, title = {{Moss {number}}}, author = {{{name} and Al Day and Cy Vance}}}}", "m.bib"
        )
    kind = KINDS["duplicate-authors"]
    assert len(kind.first(None)) == 1
    assert len(kind.sure_among(kind.first(None))) == sure
