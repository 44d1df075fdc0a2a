import pytest

from tests.formats.reading_aids import assert_reads, read, records

ARTICLE = """<article key="journals/sn/Kas20" mdate="2020-01-01">
<author pid="12/345-2" orcid="0000-0002-1825-0097">J&ouml;rg K&auml;s 0002</author>
<title>
H<sub>2</sub>O &amp; <i>Ice</i> &lt;3.
</title>
<year>2020</year><journal>Seasonal Notes</journal><ee>https://doi.org/10.5555/a</ee><cite>...</cite>
</article>"""


@pytest.mark.parametrize(
    "text",
    [
        ARTICLE,
        f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE dblp SYSTEM "dblp.dtd">\n<dblp>{ARTICLE}',
        f'<dblpperson pid="1/2"><person key="homepages/1/2"><author>A B</author></person><r>{ARTICLE}</r></dblpperson>',
        f"<dblp><!-- {ARTICLE} -->{ARTICLE}</dblp>",
    ],
)
def test_a_record(text):
    expected = {
        "title": "H<sub>2</sub>O &amp; <i>Ice</i> &lt;3",
        "authors": "Käs, Jörg",
        "doi": "10.5555/a",
        "dblp_key": "journals/sn/Kas20",
        "extras": {"dblp-cite": "..."},
    }
    assert_reads(text, "dblp-xml", expected)
    (name,) = records(text)[0].authors
    assert (name.dblp_pid, name.homonym, name.orcid) == ("12/345-2", "0002", "0000-0002-1825-0097")


def test_corr_is_a_preprint():
    text = (
        '<article key="journals/corr/a"><title>Ice.</title><journal>CoRR</journal><volume>'
        "abs/2203.01234</volume></article>"
    )
    assert_reads(text, "dblp-xml", {"type": "preprint", "arxiv": "2203.01234"})


def test_a_volume_lends_to_its_papers():
    paper, volume = read(
        '<dblp><inproceedings key="conf/i/Day20"><title>Ice.</title><crossref>conf/i/2020</crossref></inproceedings>'
        '<proceedings key="conf/i/2020"><editor>Bo Wu</editor><title>Proc. Ice</title><year>2020</year></proceedings>'
    ).readings
    assert (paper.record.container, str(paper.record.editors), paper.record.year) == ("Proc. Ice", "Bo Wu", 2020)
    assert volume.is_container


def test_a_bad_record_fails_alone():
    broken = '<article key="journals/sn/A">\n<title>A & B</title></article>'
    person = '<www key="homepages/1/2"><title>Home Page</title></www>'
    readings = read(f"<dblp>\n{broken}\n{person}\n{ARTICLE}\n{ARTICLE[:90]}").readings
    assert [(reading.line, bool(reading.record)) for reading in readings] == [
        (2, False),
        (4, False),
        (5, True),
        (12, False),
    ]
    assert readings[0].key == "journals/sn/A" and "XML is broken" in readings[0].messages[0]
