import pytest

from catalog.curation.authors import make_members
from catalog.curation.splitting import split_author
from catalog.models import Author, Authorship, Paper
from tests.catalogue_state import entry, person

ORCID = r"\orcidID{0000-0002-1825-0097}"


def papers(*bylines):
    return "".join(entry(f"k{n}", title=f"Paper {n}", author=byline) for n, byline in enumerate(bylines))


@pytest.mark.parametrize(
    ("bylines", "people"),
    [
        (["Jörg Käs", "Kas, Jorg"], ["Jörg Käs"]),
        (["王伟", "汪伟"], ["汪伟", "王伟"]),
        (["Wei Wang 0001", "Wei Wang 0002", "Wei Wang 0001"], ["Wei Wang", "Wei Wang"]),
        ([f"Ilka Mars{ORCID}", f"Ilka Other{ORCID}"], ["Ilka Mars"]),
        (["Wei Wang and Wei Wang"], ["Wei Wang", "Wei Wang"]),
        (["I. Mars and H. Drum", "Ilka Mars and Hugh Drum"], ["Hugh Drum", "Ilka Mars"]),
        (["Jack J. Dong and Hugh Drum", "Jack Dong and Hugh Drum"], ["Hugh Drum", "Jack J. Dong"]),
        (["Ilka Mars", "I. Mars"], ["I. Mars", "Ilka Mars"]),
        (["Jörg Müller", "Joerg Mueller", "Jörg Mueller"], ["Jörg Müller"]),
        (["Joerg Mueller", "Jörg Müller"], ["Joerg Mueller"]),
        (["Søren Ås and Al Bo", "S. Aas and Al Bo"], ["Al Bo", "Søren Ås"]),
        (["Li Xu", "Li Xue"], ["Li Xu", "Li Xue"]),
        (["Jo O'Neal and Al Bo", "Jo P. O’Neal and Al Bo"], ["Al Bo", "Jo O'Neal"]),
        (["Yun Zhang and Al Bo and Cy Do", "Y. Zhang and Al Bo and Cy Do"], ["Al Bo", "Cy Do", "Yun Zhang"]),
        (
            ["Yun Zhang and Al Bo", "Y. Zhang and Al Bo and Cy Do"],
            ["Al Bo", "Cy Do", "Y. Zhang", "Yun Zhang"],
        ),
        (["Yun Zhang and Al Bo", "Y. H. Zhang and Al Bo"], ["Al Bo", "Y. H. Zhang", "Yun Zhang"]),
        (
            ["Ilka Mars and Al Bo", "Ilka A. Mars and Al Bo", "I. B. Mars and Al Bo"],
            ["Al Bo", "I. B. Mars", "Ilka Mars"],
        ),
        (
            ["Ilka Mars and Al Bo", "Ivo Mars and Al Bo", "I. Mars and Al Bo"],
            ["Al Bo", "I. Mars", "Ilka Mars", "Ivo Mars"],
        ),
        (["Ilka Mars and Al Bo", "Ivo Mars", "I. Mars and Al Bo"], ["Al Bo", "Ilka Mars", "Ivo Mars"]),
    ],
)
def test_who_is_one_person(add_bibtex, bylines, people):
    add_bibtex(papers(*bylines))
    assert sorted(map(str, Author.objects.all())) == people


OTHERS = [f"Al Bo{letter}{letter}" for letter in "bcdfghklmnprstvwxz"]


@pytest.mark.parametrize(
    ("bylines", "people"),
    [
        (["I. Mars", "Ilka A. Mars", "Mars, IA", "Ilka Mars", "Ilka A. Mars"], ["Ilka A. Mars"]),
        (["Ilka Mars", "Ilka Anne Mars", "Ilka Mars", "I. A. Mars"], ["Ilka Mars"]),
        (["I. A. Mars", "I. Mars", "I. A. Mars"], ["I. A. Mars"]),
        (["Ilka Mars"] * 10 + ["Ilke Mars", "I. Mars"], ["Ilka Mars", "Ilke Mars"]),
        (["Ilka Mars"] * 3 + ["Ivo Mars", "I. Mars"], ["I. Mars", "Ilka Mars", "Ivo Mars"]),
        (["Ilka Mars"] * 3 + ["I. A. Mars", "I. B. Mars"], ["I. A. Mars", "I. B. Mars", "Ilka Mars"]),
        (["Ilka Mars"] * 3 + ["Ilka Mars and I. Mars"], ["I. Mars", "Ilka Mars"]),
        (["Ilka Mars", "Ilka Mars", "I. Mars", *OTHERS], ["I. Mars", "Ilka Mars"]),
    ],
)
def test_a_lists_owner_gets_the_spellings_that_nothing_contradicts(add_bibtex, bylines, people):
    add_bibtex(papers(*bylines))
    assert sorted(map(str, Author.objects.filter(family="Mars"))) == people


def test_the_owner_of_a_catalogue_gets_later_initials_as_inferred(add_bibtex):
    add_bibtex(papers("Ilka Mars", "Ilka Mars"))
    add_bibtex(entry("later", author="Mars, I."), "later.bib")
    assert [(str(row.author), row.is_inferred) for row in Authorship.objects.order_by("id")] == [
        ("Ilka Mars", False),
        ("Ilka Mars", False),
        ("Ilka Mars", True),
    ]


def test_initials_that_an_editor_split_off_stay_apart_from_the_owner(add_bibtex):
    add_bibtex(papers("Ilka Mars", "Ilka Mars", "Ilka Mars", "I. Mars"))
    other = split_author(person("Ilka", "Mars"), [Paper.objects.get(key="k3").pk], None)
    add_bibtex(entry("later", author="I. Mars"), "later.bib")
    assert Authorship.objects.get(paper__key="later").author == other


@pytest.mark.parametrize("order", [1, -1])
def test_an_umlaut_and_its_transcription_meet_across_imports(add_bibtex, order):
    for number, name in enumerate(["Jörg Müller", "Joerg Mueller"][::order]):
        add_bibtex(entry(title=f"Paper {number}", author=name), f"{number}.bib")
    assert Author.objects.get().paper_count == 2


def test_initials_go_to_a_member_and_are_marked_as_inferred(add_bibtex):
    add_bibtex(papers("Ilka Mars"))
    make_members([person("Ilka", "Mars")], None)
    add_bibtex(entry("later", author="Mars, I."), "later.bib")
    row = Authorship.objects.get(paper__key="later")
    assert (str(row), str(row.author), row.is_inferred) == ("I. Mars", "Ilka Mars", True)


def test_someone_only_on_hidden_papers_is_not_public(add_bibtex):
    add_bibtex(entry(hidden="true") + entry("b", title="B", author="Hugh Drum"))
    assert [str(author) for author in Author.objects.public()] == ["Hugh Drum"]
