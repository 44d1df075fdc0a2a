import pytest

from catalog.curation.review import KINDS
from catalog.models import Author, Paper, Venue
from tests.catalogue_state import entry, everything
from tests.conftest import EXAMPLES

WITH_DOI = {"doi": "10.5555/a"}
# The other kinds arise only in catalogues of earlier releases: see tests/releases/test_better_rules.py.
FAULTS = {
    "duplicate-papers": entry() + entry("b", year=2021),
    "duplicate-authors": entry(author="Rob Marsland") + entry("b", title="B", author="Robert Marsland"),
    "preprints": entry(journal="arXiv:2101.00001") + entry("b", title="Kites as Good Weather Stations"),
    "duplicate-venues": entry(journal="Journal of Imagined Systems")
    + entry("b", title="B", journal="Journal of Imagned Systems"),
    "uncertain-order": next(path for path in EXAMPLES if "malony" in path.name).read_text(),
    "inferred-links": entry(author="Ilka Mars and Hugh Drum") + entry("b", title="B", author="I. Mars and Hugh Drum"),
    "missing-year": entry(year=None),
    "missing-doi": entry() + entry("b", title="B", **WITH_DOI),
}


@pytest.mark.parametrize(
    ("name", "answer"), [(n, a) for n in FAULTS for a in ("fix", "dismiss") if getattr(KINDS[n], a)]
)
def test_a_finding_is_found_and_an_answer_lasts(add_bibtex, name, answer):
    kind = KINDS[name]
    add_bibtex(FAULTS[name])
    (finding,) = kind.first(10)
    before = everything()
    getattr(kind, answer)(list(finding.ids), list(finding.papers), None)
    assert everything() != before
    add_bibtex(FAULTS[name])
    assert kind.first(10) == []


def test_a_clean_catalogue_has_no_findings(add_bibtex):
    add_bibtex(
        entry(author="Wei Wang and Wei-Ming Wang", journal="Physical Review A", **WITH_DOI)
        + entry("b", title="Signal Boxes", author="Wen Wang", journal="Physical Review B", doi="10.5555/b")
    )
    assert (Paper.objects.count(), Author.objects.count()) == (2, 3)
    assert [name for name, kind in KINDS.items() if kind.first(1)] == []


def suggested(kind, model):
    return [sorted(str(model.objects.get(pk=id_)) for id_ in finding.ids) for finding in KINDS[kind].first(None)]


@pytest.mark.parametrize(
    ("one", "other", "alone", "with_coauthor"),
    [
        ("Ilka Marsland", "Ilka Marslund", True, True),
        ("Ilka Marsland", "Ilka Masrland", True, True),
        ("Ilka Marsland", "Ikla Marsland", False, True),
        ("Bo Wu", "Bo Wua", False, True),
        ("Ilka Marsland", "Marsland Ilka", True, True),
        ("Xin Liang", "Liang Xin", False, True),
        ("Ilka Marsland", "Ilka Ilka Marsland", True, True),
        ("William Marsland", "Bill Marsland", True, True),
        ("Ilka Marsland", "Ilka Anne Marsland", True, True),
        ("Ilka Marsland", "Ilka Marsland-Pell", False, True),
        ("Ilka A. Marsland", "Ilka B. Marsland", False, False),
        ("Yan Li", "Yang Li", False, False),
        ("Yan Zhang", "Yan Zheng", False, False),
        ("Ilka Marsland", "Ivo Marsland", False, False),
        ("王伟", "王玮", False, False),
    ],
)
@pytest.mark.parametrize("coauthor", ["", " and Hugh Drum"])
def test_which_names_are_suggested_as_one_person(add_bibtex, one, other, alone, with_coauthor, coauthor):
    add_bibtex(entry(author=one + coauthor) + entry("b", title="B", author=other + coauthor))
    is_expected = with_coauthor if coauthor else alone
    assert suggested("duplicate-authors", Author) == ([sorted((one, other))] if is_expected else [])


def test_a_pair_is_found_among_many_namesakes_by_its_coauthor(add_bibtex, django_assert_max_num_queries):
    crowd = [f"W{a}{b}o Wang and Al Bo" for a in "aeiou" for b in "bdklmn"]
    bylines = [*crowd, "Wei Wang and Cy Do", "W. Wang and Cy Do and Al Bo"]
    add_bibtex("".join(entry(f"k{n}", title=f"Paper {n}", author=byline) for n, byline in enumerate(bylines)))
    with django_assert_max_num_queries(5):
        assert suggested("duplicate-authors", Author) == [["W. Wang", "Wei Wang"]]


@pytest.mark.parametrize(
    ("one", "other", "is_suggested"),
    [
        ("Workshops of the Conference on Fog (FOG-W 2023)", "FOG 2019 Workshops", True),
        ("Conference on Tidal Modelling", "Conference on Tidal Modeling", True),
        ("CVPR 2020", "Conference on Computer Vision and Pattern Recognition", True),
        ("Euro-Fog 2021: Fog Modelling", "Conference on Fog Modelling (ICFM)", False),
    ],
)
def test_which_venues_are_suggested_as_one(add_bibtex, one, other, is_suggested):
    add_bibtex("".join(entry("", "inproceedings", title=name, journal=None, booktitle=name) for name in (one, other)))
    assert len(suggested("duplicate-venues", Venue)) == is_suggested
    assert KINDS["misread-venues"].first(1) == []


def test_titles_that_differ_in_a_sign_are_never_merged_in_bulk(add_bibtex):
    add_bibtex(entry(title="Decay of $K^+$ Kites") + entry("b", title="Decay of $K^-$ Kites"))
    kind = KINDS["duplicate-papers"]
    assert len(findings := kind.first(None)) == 1
    assert kind.sure_among(findings) == []
