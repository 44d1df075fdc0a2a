import pytest
from msgspec.structs import replace

from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText
from catalog.bibliography.sameness import Answer, weigh
from catalog.bibliography.titles import title_key
from catalog.models import Author, Paper, Received, Venue
from tests.catalogue_state import entry, outcomes, records

DOI = "10.5555/a"
CHAPTER = {"entry_type": "incollection", "doi": DOI}
TALK = {"entry_type": "misc", "journal": None, "howpublished": "Talk in Bergen"}
PLACE = {"volume": 7, "pages": "121--133", "author": "Marsland, Ilka and Drum, Hugh and Pell, Cyrus"}
ABSTRACT = PLACE | {"pages": "121"}
THESIS = {"entry_type": "thesis", "journal": None, "school": "Leeward College"}
PREPRINT = {"entry_type": "misc", "journal": None, "doi": "10.48550/arXiv.2001.00001"}
SEMINAR = {"entry_type": "misc", "journal": None}
EDITORIAL = {"title": "Guest Editorial", "author": "Marsland, Ilka and Drum, Hugh"}
OFFICIAL = {
    "entry_type": "inproceedings",
    "journal": None,
    "booktitle": "Proceedings of the 44th International Conference on Machine Learning",
}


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
        (THESIS, THESIS | {"entry_type": "phdthesis"}, "same"),
        (PREPRINT | {"entry_type": "unpublished"}, PREPRINT | {"eprint": "2001.00001", "eprinttype": "arxiv"}, "same"),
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
        # One place in a journal.
        (PLACE, PLACE | {"title": "Kites as Wether Stations"}, "same"),
        (PLACE, PLACE | {"title": "[Kites as weather stations]. [Review] [12 refs] [French]"}, "same"),
        (PLACE, PLACE | {"title": "Kites as Weather Stations: A Field Report"}, "same"),
        (
            PLACE,
            PLACE | {"author": "Arsland, I. and Drum, H. and Pell, C.", "title": "Kites as Wether Stations"},
            "same",
        ),
        (PLACE, PLACE | {"author": "Ilka, M. and Drum, H. and Pell, C.", "year": 2021}, "same"),
        (PLACE, PLACE | {"journal": "Tides (Dunwick ed.)", "pages": "121"}, "same"),
        (PLACE, PLACE | {"pages": "Suppl--33"}, "same"),
        (PLACE, PLACE | {"title": "Kites as Radio Stations"}, "doubtful"),
        (PLACE, PLACE | {"title": "Kites as Weather Stations: Reply"}, "doubtful"),
        (PLACE, PLACE | {"title": "Kites as Weather Stations, Part II"}, "doubtful"),
        (PLACE, PLACE | {"author": "Other, Ann"}, "doubtful"),
        (PLACE, PLACE | {"volume": 8}, "doubtful"),
        (PLACE | {"number": 1}, PLACE | {"number": 2}, "doubtful"),
        (ABSTRACT, ABSTRACT | {"title": "Kites as Weather Stations in Winter"}, "different"),
        (ABSTRACT | {"title": "Kites and Microclimates"}, ABSTRACT | {"title": "Kites and Macroclimates"}, "doubtful"),
        ({"title": "The Colour of Haematite"}, {"title": "The Color of Hematite"}, "same"),
        ({"author": "Müller, Jörg"}, {"author": "Mueller, Joerg"}, "same"),
        # Signs.
        (PLACE | {"title": "Decay of $K^+$ Kites"}, PLACE | {"title": "Decay of $K^-$ Kites"}, "doubtful"),
        ({"title": "(+)-Menthol in Kites"}, {"title": "(-)-Menthol in Kites"}, "doubtful"),
        ({"title": "CD4+ Kites"}, {"title": "CD4- Kites"}, "doubtful"),
        ({"title": "Kites at -20 Degrees"}, {"title": "Kites at 20 Degrees"}, "doubtful"),
        ({"title": "Kites with $n<3$"}, {"title": "Kites with $n>3$"}, "doubtful"),
        ({"title": "A* Search for Kites"}, {"title": "A Search for Kites"}, "doubtful"),
        ({"title": "Decay of $K^-$ Kites"}, {"title": "Decay of K- Kites"}, "same"),
        ({"title": "CD4+-Kites -- A Survey"}, {"title": "CD4$^+$ Kites: A Survey"}, "same"),
        # Occasions.
        (SEMINAR | {"month": 3, "address": "Bergen"}, SEMINAR | {"month": 10, "address": "Oslo"}, "doubtful"),
        (SEMINAR | {"note": "Seminar in Bergen"}, SEMINAR | {"note": "Keynote in Oslo"}, "doubtful"),
        (SEMINAR | {"date": "2020-03-02", "year": None}, SEMINAR | {"date": "2020-03-09", "year": None}, "doubtful"),
        (SEMINAR | {"month": 3, "address": "Bergen"}, SEMINAR | {"address": "Bergen, Norway"}, "same"),
        ({"month": 3}, {"month": 10}, "same"),
        # Stock titles and co-authors.
        (EDITORIAL, EDITORIAL, "same"),
        (EDITORIAL, EDITORIAL | {"author": "Marsland, Ilka and others"}, "same"),
        (EDITORIAL, EDITORIAL | {"author": "Marsland, Ilka"}, "different"),
        (EDITORIAL | {"month": 3}, EDITORIAL | {"month": 10}, "different"),
        ({"author": "Marsland, I. and Drum, H."}, {"author": "Marsland, I. and Pell, C."}, "doubtful"),
        ({"author": "Marsland, I. and Drum, H."}, {}, "same"),
        ({"key": "DBLP:journals/a/M20"}, {"key": "DBLP:journals/a/M20a"}, "doubtful"),
        # A venue entered by hand.
        (OFFICIAL | {"booktitle": "ICML 2020"}, OFFICIAL | {"pages": "11--19"}, "same"),
        ({"journal": "ICML 2020"}, OFFICIAL, "same"),
        ({"journal": "JMLR"}, {"journal": "Journal of Machine Learning Research"}, "same"),
        (OFFICIAL | {"booktitle": "ECML 2020"}, OFFICIAL, "doubtful"),
        (OFFICIAL | {"booktitle": "ICML 2020 Workshop"}, OFFICIAL, "doubtful"),
        ({"journal": "Machine Learning"}, OFFICIAL, "doubtful"),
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


def test_a_verdict_gives_its_reason():
    paper = Record(title=RichText("Kites"), doi=DOI, pages="3")
    assert weigh(paper, paper) == (Answer.SAME, "they have the same DOI")
    assert weigh(paper, replace(paper, doi="", pages="9")) == (Answer.DOUBTFUL, "they differ in pages")


def test_one_of_many_editorials_is_found_again(add_bibtex):
    def editorial(number, **fields):
        return entry("", title="Editorial", year=1900 + number // 4, number=1 + number % 4, **fields)

    assert add_bibtex("".join(map(editorial, range(160)))).summary == "160 new"
    assert not Paper.objects.exclude(possible_duplicate=None).exists()
    assert outcomes(add_bibtex(editorial(2, publisher="Leeward Press"), "later.bib")) == ["updated"]


def test_an_entry_that_an_earlier_release_read_differently_makes_no_duplicate(add_bibtex):
    text = "TY  - JOUR\nAU  - Marsland, Ilka\nTI  - Kites\nPY  - 2020\nER  - \n"
    add_bibtex(text, "old.ris")
    Paper.objects.update(type="book")
    Received.objects.update(fingerprint="of another reading")
    add_bibtex(text, "copy.ris")
    assert Paper.objects.count() == 1


def test_a_title_stored_with_its_markup_spelt_out_is_the_same_title():
    stored, mended = RichText("Kites over &lt;i&gt;Tides&lt;/i&gt;"), RichText("Kites over <i>Tides</i>")
    assert title_key(Record(title=stored)) == title_key(Record(title=mended))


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
