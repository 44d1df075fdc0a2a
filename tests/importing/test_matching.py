import pytest

from catalog.models import Author, Paper, Venue
from tests.catalogue_state import entry, outcomes, records

DOI = "10.5555/a"
CHAPTER = {"entry_type": "incollection", "doi": DOI}
TALK = {"entry_type": "misc", "journal": None, "howpublished": "Talk in Bergen"}


def test_the_samples_are_five_papers_and_32_authors(samples):
    assert samples.summary == "5 new, 1 repeated"
    assert (Paper.objects.count(), Author.objects.count()) == (5, 32)
    assert [str(record.authors.names[3]) for record in records() if record.authors.order == "uncertain"] in (
        ["Guido Juckeland"],
        ["Heike Jagode"],
    )
    assert Venue.objects.get(short_name="SCALA").parent.short_name == "SC"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({}, {"title": "KITES as weather-stations.", "author": "I. Marsland"}, "same"),
        ({}, {"year": None, "journal": None}, "same"),
        ({"journal": "Journal of Imagined Systems"}, {"journal": "J. Imag. Syst."}, "same"),
        ({"doi": DOI}, {"doi": DOI.upper(), "title": "Kites as Weather Stations: A Survey", "year": 2021}, "same"),
        ({"pmid": 7}, {"pmid": 7, "author": "Other, Ann"}, "same"),
        ({"key": "DBLP:journals/a/M20"}, {"key": "DBLP:journals/b/M20"}, "same"),
        ({"doi": DOI}, {"doi": DOI, "title": "Signal Boxes", "author": "Other, Ann"}, "different"),
        ({"doi": DOI, "title": "Kites, Part I"}, {"doi": DOI, "title": "Kites, Part II"}, "doubtful"),
        ({"title": "Kites as Weather Stations I"}, {"title": "Kites as Weather Stations II"}, "different"),
        ({"key": "same"}, {"key": "same", "title": "Signal Boxes"}, "different"),
        ({}, {"author": "Other, Ann"}, "different"),
        ({}, {"entry_type": "inproceedings", "journal": None, "booktitle": "Fog", "year": 2019}, "different"),
        (CHAPTER, CHAPTER | {"title": "Kites as Weather Stations for Robots"}, "doubtful"),
        (CHAPTER, CHAPTER | {"title": "Kites as Water Stations", "author": "Other, Ann"}, "different"),
        ({"entry_type": "patent", "number": "US123"}, {"entry_type": "patent", "number": "EP123"}, "doubtful"),
        (TALK, TALK | {"howpublished": "Talk in Oslo"}, "doubtful"),
        (TALK, {}, "doubtful"),
        ({"author": "Wei Wang"}, {"author": "Li Wang"}, "doubtful"),
        ({}, {"year": 2021}, "doubtful"),
        ({}, {"journal": "Seasonal Notes"}, "doubtful"),
        ({"doi": DOI}, {"doi": "10.5555/b"}, "doubtful"),
        ({"pages": "1-9"}, {"pages": "20-29"}, "doubtful"),
        ({"edition": "2nd"}, {"edition": "Third"}, "doubtful"),
        ({}, {"title": "Kites as Wether Stations"}, "doubtful"),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_what_is_the_same_work(add_bibtex, first, second, expected, together):
    texts = [entry(**{"key": "a"} | first), entry(**{"key": "b"} | second)]
    for number, text in enumerate(["".join(texts)] if together else texts):
        add_bibtex(text, f"{number}.bib")
    papers = list(Paper.objects.order_by("id"))
    assert (
        "same" if len(papers) == 1 else "doubtful" if papers[1].possible_duplicate == papers[0] else "different"
    ) == expected


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("published", [{}, {"title": "Flying Barometers", "arxiv": "2101.00001"}])
def test_a_preprint_and_its_publication_are_two_papers_listed_once(add_bibtex, order, published):
    for number, text in enumerate([entry("pre", journal="arXiv:2101.00001"), entry("pub", **published)][::order]):
        add_bibtex(text, f"{number}.bib")
    assert Paper.objects.get(key="pre").published_version.key == "pub"
    assert [paper.key for paper in Paper.objects.listed()] == ["pub"]
    assert Author.objects.get().paper_count == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_preprint_links_to_its_earliest_publication(add_bibtex, order):
    talk = entry("talk", "inproceedings", journal=None, booktitle="Tides Conference", year="2021")
    add_bibtex("".join([entry("article", year="2023"), talk, entry("pre", journal="arXiv:2101.00001")][::order]))
    assert Paper.objects.get(key="pre").published_version.key == "talk"


def test_keys_are_kept_made_unique_and_never_stolen(add_bibtex):
    add_bibtex(
        entry("", title="Kites A")
        + entry("marsland2020kites", title="B")
        + entry("Ö k", title="C")
        + entry("ok", title="D")
    )
    assert [record.key for record in records()] == ["marsland2020kitesb", "marsland2020kites", "Ok", "okb"]


CHILD = entry("child", "inproceedings", journal=None, year=None, crossref="vol")
PARENT = "@proceedings{vol, title = {Workshop on Fog}, editor = {Pell, Cyrus}, year = 2012}"


def test_a_parent_that_comes_later_completes_its_children(add_bibtex):
    assert "vol" in add_bibtex(CHILD).records[0]["messages"][0]
    assert outcomes(add_bibtex(PARENT, "volumes.bib")) == outcomes(add_bibtex(PARENT, "volumes.bib")) == ["container"]
    (record,) = records()
    assert (record.container, record.year, str(record.editors)) == ("Workshop on Fog", 2012, "Cyrus Pell")
    assert outcomes(add_bibtex(CHILD)) == ["unchanged"]


def test_a_parent_that_came_earlier_lends_its_fields(add_bibtex):
    add_bibtex(CHILD + PARENT)
    add_bibtex(entry("later", "inproceedings", title="Fog Horns", journal=None, year=None, crossref="vol"), "later.bib")
    assert Paper.objects.get(key="later").year == 2012
    assert not Author.objects.filter(family="Pell").exists()


def test_the_report_names_the_key_that_stands_in_for_an_entrys_own(add_bibtex):
    add_bibtex(entry("taken"), "first.bib")
    titles = {"Taken": "A", "göker@lab": "B", "own": "C", "twin": "C", "": "D"}
    text = "".join(entry(key, title=title) for key, title in titles.items())
    told = [[f"Its citation key becomes “{key}”."] if key else [] for key in ("Takenb", "gokerlab", "", "own", "")]
    assert [row["messages"] for row in add_bibtex(text).records] == told
    assert [record.key for record in records()] == ["taken", "Takenb", "gokerlab", "own", "marsland2020d"]
    assert not any(row["messages"] for row in add_bibtex(text).records)
