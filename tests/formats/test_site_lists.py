"""Lists in YAML and pages with front matter, in the shapes that sites' themes and their users give them."""

import pytest

from catalog.formats.reading import InputFile, read_files
from tests.formats.reading_aids import assert_reads, read, records, shown

TITLE = "Tides of the inner harbour"
PAIR = "Marsland, I.; Drum, H. K."


def entry(*lines):
    return "\n  ".join([f"- title: {TITLE}", *lines]) + "\n"


def page(name, text):
    (reading,) = read_files([InputFile(name, text.encode())])[0].readings
    return reading


@pytest.mark.parametrize(
    ("written", "authors"),
    [
        ("I. Marsland, H. K. Drum", PAIR),
        ("Marsland, I., and Drum, H. K.", PAIR),
        ('"**Marsland I** & Drum HK"', PAIR),
        ('"**Marsland I, Drum HK**"', PAIR),
        ("<strong>I. Marsland</strong>*, <a href='/h'>H. K. Drum</a><sup>1</sup>", PAIR),
        ('"[I. Marsland](https://example.org), _H. K. Drum_"', PAIR),
        ("|\n    Marsland I<sup>\\*</sup>, Drum HK#<br>\n    <sup>\\*</sup> Co-first authors", PAIR),
        ("|\n    I. Marsland, H. K.\n    Drum", PAIR),
        ("[I. Marsland, <b>H. K. Drum</b>]", PAIR),
        ('["Marsland, I.", "Drum, H. K."]', PAIR),
        ("[{name: I. Marsland, url: x}, {first: H., middle: K., last: Drum}]", PAIR),
        ('["I. Marsland, H. K. Drum"]', PAIR),
        ('["Marsland, Ilka Rose"]', "Marsland, Ilka Rose"),
        ("[ilka-marsland]", "Marsland, Ilka"),
        ("Ilka Marsland, Hugh Drum et al.", "Marsland, Ilka; Drum, Hugh; others"),
        ('Ilka M{\\"a}rz and Hugh Dr{ů}m', "März, Ilka; Drům, Hugh"),
        ("[Ilka No, Hugh Null]", "No, Ilka; Null, Hugh"),
    ],
)
def test_authors(written, authors):
    assert_reads(entry(f"authors: {written}"), "yaml", {"authors": authors})


def test_stars_after_names_mark_equal_contribution_and_are_no_emphasis():
    (record,) = records(entry("authors: <b>Ilka Marsland</b>*, Hugh Drum*, Leila Vash"))
    assert [name.equal_contribution for name in record.authors] == [True, True, False]


def details(record):
    return "|".join([record.container, record.volume, record.number, record.pages, str(record.year or "")])


@pytest.mark.parametrize(
    ("written", "parts"),
    [
        ("Tidal Studies", "Tidal Studies||||"),
        ("In *Tidal Studies*, 12(3), 45-67", "Tidal Studies|12|3|45–67|"),
        ("In *Proceedings of Tides*, Dunwick, pp. 4–9", "Proceedings of Tides|||4–9|"),
        ("Phys. Rev. B 97, 014505 (2018)", "Phys. Rev. B|97||014505|2018"),
        ("Tides 12, 2001 (2018)", "Tides|12||2001|2018"),
        ("J. Tid. A <b>55</b> (2021)", "J. Tid. A|55|||2021"),
        ("TIDE <b>16</b> (2020), 146", "TIDE|16||146|2020"),
        ("Tides <b>190</b>(3) (2019), 559-587", "Tides|190|3|559–587|2019"),
        ("Tides, vol. 4, no. 2, pp. 1-9, Mar. 2019", "Tides|4|2|1–9|2019"),
        ("Sci. Rep. 2020;10(1):77", "Sci. Rep.|10|1|77|2020"),
        ("__Tides__ 2020 June <br>", "Tides||||2020"),
        ("Tidal Letters, 2023.", "Tidal Letters||||2023"),
        ("Tidal Letters (TL), 2023", "Tidal Letters (TL)||||2023"),
        ("TIDES 2025", "TIDES 2025||||2025"),
        ("EuroTide '24 (to appear)", "EuroTide '24||||2024"),
        ("Proceedings of the 2019 Conference on Tides", "Proceedings of the 2019 Conference on Tides||||2019"),
        ("Workshop on 3D Tides, Part 2", "Workshop on 3D Tides, Part 2||||"),
        ("In Vitro Tides", "In Vitro Tides||||"),
        ("arXiv preprint arXiv:2003.01990 (2020)", "arXiv||||2020"),
        ("Journal of Tides, Volume 173, 2023, 106226", "Journal of Tides|173||106226|2023"),
        ("Tidal Systems, 134644", "Tidal Systems|||134644|"),
        ("_Tid. Rev. Research_ **8**, 023005 (2026)", "Tid. Rev. Research|8||023005|2026"),
        ("TIDES ONE 21 (4), e0345778", "TIDES ONE|21|4|e0345778|"),
        ("Under review", "||||"),
    ],
)
def test_a_venue_in_one_line(written, parts):
    assert details(*records(entry(f'venue: "{written}"'))) == parts


@pytest.mark.parametrize(
    "citation",
    [
        f"Marsland, I., &amp; Drum, H. K. (2020). {TITLE}. Tidal Studies, 12(3), 45–67.",
        f"Marsland, I., Drum, H. K. (2020). &quot;{TITLE}.&quot; <i>Tidal Studies</i>. 12(3): 45-67.",
        f"Marsland I, Drum HK. {TITLE}. Tidal Studies. 2020 Mar;12(3):45-67. https://doi.org/10.1000/x",
        f"I. Marsland and H. K. Drum, “{TITLE},” Tidal Studies, vol. 12, no. 3, pp. 45-67, 2020.",
        f'Marsland, I., and H. K. Drum. "{TITLE.title()}." Tidal Studies 12.3 (2020): 45-67.',
        f'Marsland, I., and H. K. Drum. "{TITLE}." Tidal Studies 12, no. 3 (2020): 45-67.',
        f"<b>Marsland, I.</b> and Drum, H.K., 2020. {TITLE}. *Tidal Studies*, 12(3), pp.45-67.",
        f"I. Marsland, H. K. Drum. 2020. {TITLE}. In Tidal Studies 12(3), 45-67.",
        f"Marsland I, Drum H K. {TITLE}[J]. Tidal Studies, 2020, 12(3): 45-67.",
        "<b>I. Marsland</b>, H. K. Drum. <i>Tidal Studies</i> 12(3), 45–67, 2020.",
        "Marsland, I., & Drum, H. K. (2020). Tides of the iner harbor. Tidal Studies, 12(3), 45–67.",
        "Marsland, I., & Drum, H. K. (2020). An earlier name of this work. Tidal Studies, 12(3), 45–67.",
        "Marsland, I., & Drum, H. K. (2020). Tidal Studies, 12(3), 45–67.",
        "Marsland, I., Drum, H. K., Tidal Studies 12(3), 45–67 (2020)",
    ],
)
def test_a_citation_in_any_style(citation):
    (record,) = records(entry(f"citation: '{citation}'"))
    authors = shown(record, ["authors"])["authors"].replace("H.K.", "H. K.")
    assert (authors, details(record)) == (PAIR, "Tidal Studies|12|3|45–67|2020")


@pytest.mark.parametrize("field", ["info: %s", "ref: %s", "link: {url: 'https://example.org', display: '%s'}"])
def test_an_abbreviated_journal_is_no_author(field):
    (record,) = records(entry(field % "J. Tid. Res. B 12, 45 (2020)"))
    assert (str(record.authors), details(record)) == ("", "J. Tid. Res. B|12||45|2020")


def test_fields_outrank_the_citation_and_what_is_unclear_is_reported():
    citation = f"With thanks to our crew. {TITLE}. Other Name 7, 1-2 (2019), with a cover picture"
    (reading,) = read(entry("venue: Tides", "year: 2020", f"citation: {citation}")).readings
    assert (str(reading.record.authors), details(reading.record)) == ("", "Tides|7||1–2|2020")
    assert "“With thanks to our crew. … with a cover picture”" in " ".join(reading.messages)
    assert reading.record.extras == {"citation": citation}


def test_a_citation_alone_gives_a_title_only_where_it_is_clear():
    clear = f"Marsland, I. (2020). {TITLE}. Tides, 1, 2-3."
    first, second = read(f"- citation: {clear}\n- Something that we wrote about the harbour in 2019\n").readings
    assert shown(first.record, ["title", "authors"]) == {"title": TITLE, "authors": "Marsland, I."}
    assert (second.record, second.line, second.messages[0]) == (None, 2, "It has no title.")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["arxiv: 2203.01230", "volume: 010"], {"arxiv": "2203.01230", "volume": "010"}),
        (["date: 2020-01-01T00:00:00Z"], {"date": "2020"}),
        (["date: 202006"], {"date": "2020-06"}),
        (["issued: {date-parts: [[2020, 6]]}", "container-title: Tides"], {"date": "2020-06", "container": "Tides"}),
        (["journal: {name: Tides, volume: 3}"], {"container": "Tides", "volume": "3", "type": "article"}),
        (["conference: TIDES 2020", "conference_short: TD"], {"type": "inproceedings", "venue_abbreviation": "TD"}),
        (["venue: Tides (in press)"], {"container": "Tides", "status": "accepted"}),
        (["conference: Journal of Tides"], {"type": "article"}),
        (["conference: bioRxiv"], {"type": "preprint"}),
        (["doi: https://a.org/7"], {"doi": "", "links": ["web https://a.org/7"]}),
        (["citation: <b>Ilka Marsland</b>, Hugh Drum"], {"authors": "Marsland, Ilka; Drum, Hugh", "container": ""}),
        (["info: Dunwick University, New Dunwick"], {"authors": ""}),
        (["info: Tides, Fog, and Mud"], {"authors": "", "container": "Tides, Fog, and Mud"}),
        ([f"excerpt: Drum, H. (2020). {TITLE}. Tides."], {"authors": "Drum, H.", "date": "2020", "synopsis": ""}),
        (["venue: Ph.D. Thesis"], {"type": "phdthesis"}),
        (["id: doi:10.1000/x", "publisher: Tides"], {"doi": "10.1000/x", "container": "Tides", "key": ""}),
        (["highlight: 1", "teaser: img/a.png"], {"selected": True, "extras": {"preview": "img/a.png"}}),
        (["published: false", "pdf: false"], {"hidden": True, "extras": {}}),
        (["paperurl: '{{ site.url }}/a.pdf'", "Our_Grant: Fog"], {"extras": {"pdf": "/a.pdf", "our_grant": "Fog"}}),
        (
            ["links: {code: 'https://a.org', Slides: b.org/s}"],
            {"links": ["code https://a.org", "slides https://b.org/s"]},
        ),
        (["links: [{label: Code, url: 'https://a.org'}]"], {"links": ["code https://a.org"]}),
        (["links: [{name: News, url: 'https://doi.org/10.1000/n'}]"], {"links": [], "doi": ""}),
        (["links: [{type: preprint, provider: arxiv, id: 2203.01234v1}]"], {"arxiv": "2203.01234"}),
        (["project: https://a.org", "url: javascript:alert(1)"], {"links": ["project https://a.org"]}),
        (["tags: [fog, 'tides, neap']", "topics: [mud]"], {"keywords": ("fog", "tides, neap", "mud")}),
        (["tags: fog, mud"], {"keywords": ("fog", "mud")}),
        (["description: We <b>measure</b> the tides at night."], {"synopsis": "We measure the tides at night."}),
        (["excerpt: This paper is about the number 1. The rest is future work."], {"synopsis": "", "extras": {}}),
        (["excerpt: I. Marsland, H. K. Drum"], {"synopsis": "", "authors": PAIR}),
        (["summary: We look. We measure the sea. We go home."], {"synopsis": ""}),
        (["summary: Second chapter"], {"synopsis": "", "extras": {"summary": "Second chapter"}}),
    ],
)
def test_fields(lines, expected):
    assert_reads(entry(*lines), "yaml", expected)


@pytest.mark.parametrize(
    ("written", "markup"),
    [
        ("Tides and *Ulva lactuca*", "Tides and <i>Ulva lactuca</i>"),
        ("A* and D* with snake_case_names", "A* and D* with snake_case_names"),
        ("[Tides](https://example.org/a_(b))", "Tides"),
        ("Tides \\& {GPU} fog", "Tides &amp; GPU fog"),
        ("Fog & vector<int>", "Fog &amp; vector&lt;int&gt;"),
    ],
)
def test_a_titles_markup(written, markup):
    assert_reads(f"- title: '{written}'\n  year: 2020", "yaml", {"title": markup})


@pytest.mark.parametrize(
    "text",
    [
        "- year: 2020\n  papers:\n  - title: A\n    venue: V\n  - title: B\n- year: 2019\n  papers:\n",
        "2020:\n  journals:\n    - {title: A, venue: V}\n    - {title: B, venue: V}\n",
        "title: Our papers\nsections:\n- title: 2020\n  items:\n  - title: A\n    authors: X Y\n  - title: B\n",
        "a2020:\n  title: A\n  year: 2020\nb2020:\n  title: B\n  year: 2020\n",
        "2020:\n- title: A\n- title: B\n",
        "---\n- &a\n  title: A\n  year: 2020\n- <<: *a\n  title: B\n- title:\n  year:\n",
    ],
)
def test_papers_in_groups(text):
    assert [(str(record.title), record.year) for record in records(text)] == [("A", 2020), ("B", 2020)]


def test_spaces_that_were_copied_from_a_web_page_are_spaces():
    assert_reads("- title:\xa0Fog\n\xa0\xa0year:\xa02020\n", "yaml", {"title": "Fog", "date": "2020"})


def test_a_heading_gives_the_type():
    text = "conferences:\n- {title: A, venue: V}\nBook chapters:\n- {title: B, venue: V}\n"
    assert [record.type for record in records(text)] == ["inproceedings", "incollection"]


@pytest.mark.parametrize("indent", ["", "  "])
@pytest.mark.parametrize("mistake", ["title: Fog: a study", 'title: "Fog', "title: Fog\n\tyear: 1", "title: [Fog"])
def test_a_broken_entry_fails_alone(mistake, indent):
    text = f'main:\n{indent}- title: "A"\n{indent}  year: 2020\n{indent}- {mistake}\n{indent}- title: "B"\n'
    first, broken, last = read(text).readings
    assert (str(first.record.title), broken.record, broken.line, str(last.record.title)) == ("A", None, 4, "B")
    assert "YAML is broken at line" in broken.messages[0]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
CHAIN = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(120))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yml", LAUGHS, "aliases expand"),
        ("a.yml", CHAIN, "nested more than 100"),
        ("a.yml", "- title: " + "[" * 100_000, "nested more than 100"),
        ("a.yml", "- name: Ilka\n  role: Head\n", "lists no papers"),
        ("a.yml", entry("note: " + "x" * 1_100_000), "longer than 1 MB"),
        ("a.md", f"---\n{LAUGHS}---\n", "aliases expand"),
        ("a.md", "+++\ntitle = " + "[" * 5000 + "\n+++\n", "nested more than 100"),
        ("a.md", "+++\n" + "a." * 50_000 + "a = 1\n+++\n", "nested more than 100"),
        ("a.md", "+++\ntitle = 'A'\ntitle = 'B'\n+++\n", "line 3"),
        ("a.md", "---\ntitle: Fog: a study\n---\n", "line 2"),
        ("a.md", "---\nOnly words\n---\n", "has no fields"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_the_cause(name, text, cause):
    reading = page(name, text)
    assert reading.record is None
    assert cause in reading.messages[0]


def test_a_tag_makes_no_object_and_an_alias_cannot_hold_itself():
    (record,) = records("- &a\n  title: !!python/name:os.getcwd Fog\n  year: 2020\n  again: *a\n")
    assert (str(record.title), record.extras) == ("Fog", {"again": "*a"})


def test_bibtex_below_front_matter_stays_bibtex_and_bibtex_in_a_list_stays_a_field():
    assert read("---\n---\n@misc{a,\n title = {Fog}}").format == "bibtex"
    assert_reads(entry("bibtex: |\n    @misc{a,\n    title = {Fog}}"), "yaml", {"title": TITLE})


@pytest.mark.parametrize(
    "text",
    [
        '+++\ntitle = "Fog"\ndate = 2020-03-04T00:00:00Z\nauthors = ["Ilka Marsland", "admin"]\nfeatured = true\n'
        'publication_types = ["1"]\npublication = "In *Tides*"\nurl_code = "https://a.org"\n[image]\nalt = "A"\n+++',
        "\ufeff---\r\ntitle: Fog\r\ndate: '2020-03-04'\r\nauthors: [Ilka Marsland, me]\r\nfeatured: true\r\n"
        "publication_types: [paper-conference]\r\npublication: {name: Tides}\r\n"
        "links: [{type: code, url: 'https://a.org'}]\r\n---\r\nText",
    ],
    ids=["toml", "yaml"],
)
def test_a_hugo_page(text):
    reading = page("publication/fog/index.md", text)
    expected = {
        "key": "fog", "type": "inproceedings", "date": "2020-03-04", "authors": "Marsland, Ilka", "container": "Tides",
        "selected": True, "links": ["code https://a.org"], "extras": {"preview": "publication/fog/featured"},
    }  # fmt: skip
    assert (shown(reading.record, expected), reading.owner_position) == (expected, 1)


def test_a_field_in_an_html_comment_is_off_and_the_body_may_name_the_authors():
    text = "---\ntitle: Fog\n<!-- venue: 'Tides' -->\n---\n**Authors:** I. Marsland, H. K. Drum\n"
    assert shown(page("fog.md", text).record, ["authors", "container"]) == {"authors": PAIR, "container": ""}


def test_a_jekyll_page_lends_its_name_and_body():
    body = f"## Abstract\n\nWe measure\nthe tides.\n\nRecommended citation: Drum, H. {TITLE}. Tides."
    record = page("2020-03-04-fog.md", f"---\ntitle: {TITLE}\nheader:\n  teaser: fog.png\n---\n{body}").record
    expected = {
        "key": "2020-03-04-fog", "date": "2020-03-04", "abstract": "We measure the tides.", "authors": "Drum, H.",
        "container": "Tides", "extras": {"preview": "fog.png"},
    }  # fmt: skip
    assert shown(record, expected) == expected
