import pytest

from catalog.curation.authors import make_members
from catalog.models import Author, Authorship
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
        (["Ilka Mars", "I. Mars", "I. Mars"], ["I. Mars", "Ilka Mars"]),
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


def test_initials_go_to_a_member_and_are_marked_as_inferred(add_bibtex):
    add_bibtex(papers("Ilka Mars"))
    make_members([person("Ilka", "Mars")], None)
    add_bibtex(entry("later", author="Mars, I."), "later.bib")
    row = Authorship.objects.get(paper__key="later")
    assert (str(row), str(row.author), row.is_inferred) == ("I. Mars", "Ilka Mars", True)


def test_someone_only_on_hidden_papers_is_not_public(add_bibtex):
    add_bibtex(entry(hidden="true") + entry("b", title="B", author="Hugh Drum"))
    assert [str(author) for author in Author.objects.public()] == ["Hugh Drum"]
