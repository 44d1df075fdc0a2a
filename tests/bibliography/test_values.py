import pytest

from catalog.bibliography import identifiers
from catalog.bibliography.dates import parse_date
from catalog.bibliography.keywords import split_keywords, topics_among
from catalog.bibliography.links import web_urls_in
from catalog.bibliography.pages import normalise_pages
from catalog.bibliography.record import PaperType, Record
from catalog.bibliography.richtext import RichText
from catalog.bibliography.series import series_of
from catalog.bibliography.statuses import status_opening


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2019-11", "2019-11"), ("2019/11/05/", "2019-11-05"), ("5 März 2019", "2019-03-05"),
        ("Sept. 5, 2019", "2019-09-05"), ("2019 Nov-Dec", "2019-11"), ("05.11.2019", "2019-11-05"),
        ("11/25/2019", "2019-11-25"), ("01/02/2019", "2019"), ("Autumn 2019", "2019"), ("2019a", "2019"),
        ("2018/2019", "2018"), ("2018-19", "2018"), ("2019-02-31", "2019-02"), ("2019.0", "2019"), ("in press", "None"),
    ],
)  # fmt: skip
def test_dates(text, expected):
    assert str(parse_date(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("291-301", "291–301"), ("pp. 3 -- 9", "3–9"), ("14:1--14:27", "14:1–14:27"), ("S118 – S124", "S118–S124"),
        ("e70412", "e70412"), ("B2-7-B2-19", "B2-7–B2-19"), ("1234-9", "1234–1239"), ("1-4, 7-9", "1–4, 7–9"),
        ("--", ""),
    ],
)  # fmt: skip
def test_pages(text, expected):
    assert normalise_pages(text) == expected


@pytest.mark.parametrize(
    ("parse", "text", "expected"),
    [
        (identifiers.find_doi, "http://dx.doi.org/doi.org%2F10.5555%2Fa.9", "10.5555/a.9"),
        (identifiers.find_doi, "doi:10.5555/S01(99)2<3::AID>2.0;2-X.", "10.5555/S01(99)2<3::AID>2.0;2-X"),
        (identifiers.doi_in_url, "https://dl.acm.org/doi/pdf/10.5555/1.2?x=1", "10.5555/1.2"),
        (identifiers.doi_in_url, "https://example.org/files/10.5555/1.2/figure", ""),
        (identifiers.doi_in_text, "Online first (doi: 10.5555/1.2)", "10.5555/1.2"),
        (identifiers.find_arxiv_id, "arXiv preprint arXiv:2101.00001v2", "2101.00001"),
        (identifiers.find_arxiv_id, "10.48550/arXiv.2101.00001", "2101.00001"),
        (identifiers.parse_arxiv_id, "hep-th/9901001", "hep-th/9901001"),
        (identifiers.find_pmid, "PMID: 123456", "123456"),
        (identifiers.dblp_key_in_url, "https://dblp.org/rec/conf/icpp/Mars11.bib", "conf/icpp/Mars11"),
        (identifiers.parse_orcid, "https://orcid.org/0000-0002-1825-0097", "0000-0002-1825-0097"),
        (identifiers.parse_orcid, "0000-0002-1825-0098", ""),
    ],
)
def test_identifiers(parse, text, expected):
    assert parse(text) == expected


def test_only_web_addresses_are_links():
    assert web_urls_in("http://a.org/x;y https://b.org/a b") == ["http://a.org/x;y", "https://b.org/a%20b"]
    assert web_urls_in("javascript:alert(1)") == web_urls_in("/home/me/a.pdf") == []


def test_keywords_split_at_the_strongest_separator():
    assert split_keywords("Smith, J.; moss") == ["Smith, J.", "moss"]
    assert split_keywords("deep learning, moss") == ["deep learning", "moss"]
    assert topics_among(split_keywords("gpu GPU dblp sys:x hpc", by_space=True)) == ("gpu", "hpc")


@pytest.mark.parametrize(
    ("text", "status"),
    [("To appear in Tides", "accepted"), ("Tides (in press)", "accepted"), ("Under review", "submitted"),
     ("Accepted 3 May 2019", None), ("A widely accepted method", None)],
)  # fmt: skip
def test_statuses(text, status):
    assert status_opening(text) == status


@pytest.mark.parametrize(
    ("container", "expected"),
    [
        ("Proc. of the 40th Int. Conf. on Parallel Processing (ICPP 2011)", "Int. Conf. on Parallel Processing|ICPP|"),
        ("ICPP '14", "ICPP|ICPP|"),
        (
            "Tidal Computing - 21st International Conference, TIDE 2015, Oslo, Norway, May 4-6, 2015",
            "Tidal Computing|TIDE|",
        ),
        (
            "Rope Making (ROPE), 2016 IEEE International Conference on",
            "IEEE International Conference on Rope Making|ROPE|",
        ),
        ("Fifth Conference on Tides, Moorings and Fog, Bergen, Norway", "Conference on Tides, Moorings and Fog||"),
        ("The Joint Conference of FOG 2009 and ROPE 2009", "Joint Conference of FOG and ROPE|FOG|"),
        ("2019 {USENIX} Annual Technical Conference ({USENIX}{ATC} 19)", "USENIX Annual Technical Conference|ATC|"),
        ("TIDE'2018, the 47th Conference on Tides", "Conference on Tides|TIDE|"),
        ("Tidal Software - TS 2014 - 4th International Congress", "Tidal Software|TS|"),
        ("Third Workshop on First Order Knots", "Workshop on First Order Knots||"),
        ("4th Rope Workshop, 7th Workshop on Knots (KnotS)", "Rope Workshop||"),
        ("Workshop on Knots (WoK), held in conjunction with FOG 2020", "Workshop on Knots|WoK|FOG"),
        ("GPGPU@PPoPP", "GPGPU|GPGPU|PPoPP"),
        ("Euro-Par Workshops (2)", "Euro-Par Workshops|Euro-Par Workshops|Euro-Par"),
        ("SC17 Workshop on Slow Networks (SLOW 2017)", "Workshop on Slow Networks|SLOW|SC"),
    ],
)
def test_the_series_behind_a_book_title(container, expected):
    series = series_of(Record(title=RichText("x"), type=PaperType.INPROCEEDINGS, container=container))
    assert f"{series.name}|{series.acronym}|{series.parent.name if series.parent else ''}" == expected
