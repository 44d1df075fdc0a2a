import pytest

from catalog.formats import bibtex
from catalog.formats.contract import Document


def read(*texts):
    files = bibtex.read([Document(f"{number}.bib", text) for number, text in enumerate(texts)])
    return [reading for file in files for reading in file]


def only(fields, entry_type="article"):
    (reading,) = read(f"@{entry_type}{{k, title = {{Kites}}, {fields}}}")
    return reading.record


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        ("@article{k,\n title = {Kites}\n year = {2019},\n journal = {Tides}\n}", "comma"),
        ("@article{k,\n title = {Kites}},\n year = {2019},\n journal = {Tides}\n}", "too many"),
        ("@article{k,\n title = {Kites},\n year = {2019},\n journal = {Tides}\n", "closing"),
        ("@article{k,\n % title = {Old},\n title = {Kites}, % a, b\n journal = {Tides},\n year = 2019 % print\n}", ""),
        ("@article\n{k, title = {Kites}, year = 2019, journal = {Tides}}", ""),
        ('@ARTICLE(k, TITLE = "Kites", year = "2019", journal = "Ti" # {des},,)', ""),
        ("@article{title = {Kites}, year = 2019, journal = {Tides}}", ""),
        ("@article{k, title = {Kites}, abstract = {A\n@Deprecated{since} b}, year = 2019, journal = {Tides}}", ""),
        ("@article{k, title = {Kites}, file = {C:\\papers\\}, year = 2019, journal = {Tides}}", ""),
        ("@article{k, title = {Kites}, title = {Other}, year = 2019, journal = {Tides}}", "twice"),
        ("---\n---\nme@example.org (x)\n@comment{a {b}}\n%@misc{off, title={No}}\n"
         "@article{k, title={Kites}, year=2019, journal={Tides}}", ""),
    ],
)  # fmt: skip
def test_what_bibtexparser_misreads_is_repaired(text, repair):
    first, second = read(f"{text}\n@misc{{next, title = {{Next}}}}")
    assert (str(first.record.title), first.record.year, first.record.container) == ("Kites", 2019, "Tides")
    assert [repair in message for message in first.messages] == [True] * bool(repair)
    assert str(second.record.title) == "Next"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("title = {The {Bridge,\n year = {2020}\n", "never closed"),
        ("title = {The {Bridge},\n year = {2020}\n}", "never closed"),
        ("title = {The} Bridge},\n year = {2020}\n}", "Check the braces"),
        ("year = 2020}", "no title"),
        ("title = " + "{" * 150 + "x" + "}" * 150 + "}", "nested"),
    ],
)
def test_a_broken_entry_fails_alone_with_its_line_and_cause(body, cause):
    before, broken, after = read(f"@misc{{a, title={{A}}}}\n\n@misc{{b,\n{body}\n@misc{{c, title={{C}}}}")
    assert (bool(before.record), broken.record, bool(after.record)) == (True, None, True)
    assert (broken.line, broken.key) == (3, "b")
    assert cause in broken.messages[0]


@pytest.mark.parametrize("order", [1, -1])
def test_strings_commands_and_parents_work_across_files_in_any_order(order):
    paper = r'@inproceedings{k, author = mars # " and B. Lee", title = {On \tool{x}}, crossref = {VOL}, xdata = {pub}}'
    definitions = r"""@string{mars = "Ilka " # family} @string{family = {Mars}} @xdata{pub, publisher = {Fictive}}
        @preamble{"\newcommand{\tool}[1]{\emph{#1}}"}
        @proceedings{vol, title = {Tides 7}, editor = {Cy Pell}, year = 2012, doi = {10.5555/volume}}"""
    readings = {reading.key: reading for reading in read(*[paper, definitions][::order])}
    record = readings["k"].record
    assert (str(record.authors), record.title.markup, record.container) == (
        "Ilka Mars, B. Lee",
        "On <i>x</i>",
        "Tides 7",
    )
    assert (str(record.editors), record.year, record.publisher, record.doi) == ("Cy Pell", 2012, "Fictive", "")
    assert readings["vol"].is_container and readings["pub"].is_container


def test_a_redefined_string_means_its_latest_definition():
    readings = read('@string{j="A"} @article{a, title="x", journal=j} @string{j="B"} @article{b, title="y", journal=j}')
    assert [reading.record.container for reading in readings] == ["A", "B"]


def test_cycles_and_missing_definitions_are_named():
    strings, one, _ = read(
        "@string{a = b} @string{b = a} @misc{s, title = a, note = nowhere}"
        "@misc{one, title = {1}, crossref = {two}} @misc{two, title = {2}, crossref = {one}}"
    )
    assert "a → b → a" in strings.messages[0] and "nowhere" in strings.messages[1]
    assert "one, two" in one.messages[0]


def test_strings_that_double_are_refused_past_the_limit():
    doubling = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}" for n in range(60))
    (reading,) = read(f'@string{{s0 = "x"}} {doubling} @misc{{k, title = s60}}')
    assert "1 MB" in reading.messages[0]


@pytest.mark.parametrize(
    ("fields", "name", "expected"),
    [
        (r"journal = {\apj}", "container", "The Astrophysical Journal"),
        ("journaltitle = {Tides}, date = {2019-11}", "date", "2019-11"),
        ('year = 2019, month = nov # "~5"', "date", "2019-11-05"),
        ("year = {forthcoming}", "status", "accepted"),
        ("year = {forthcoming}", "date", "None"),
        ("journal = {Tides}, note = {In press}", "status", "accepted"),
        ("ee = {https://doi.org/10.5555/a\\_b}", "doi", "10.5555/a_b"),
        ("journal = {arXiv preprint arXiv:2101.00001}", "type", "preprint"),
        ("journal = {CoRR}, volume = {abs/2101.00001}", "arxiv", "2101.00001"),
        ("journal = {Tides}, eprint = {2101.00001}, archivePrefix = {arXiv}", "type", "article"),
        ("eprint = {123}, eprinttype = {pubmed}", "pmid", "123"),
        ("collaboration = {CMS}", "authors", "CMS Collaboration"),
        (r"author = {\highlight{Ilka Mars} and \'Emile Zol}", "authors", "Ilka Mars, Émile Zol"),
        ("author = {family=Dyke, given=Abel, prefix=van}", "authors", "Abel van Dyke"),
        ("author = {Gil Ho$^{1,2}$ and Ivy Jo$^3$}", "authors", "Gil Ho, Ivy Jo"),
        ("author = {{Tan, Nigel and Lee, Ann}}", "authors", "Nigel Tan, Ann Lee"),
        ("author = {{Barnes and Noble, Inc.}}", "authors", "Barnes and Noble, Inc."),
        ("subtitle = {A Survey}", "title", "Kites: A Survey"),
        ("articleno = {14}", "pages", "14"),
        ("abbr = {CVPR}, selected = {true}", "selected", "True"),
        ("file = {:/home/me/a.pdf:PDF}, pdf = {a.pdf}", "extras", "{'pdf': 'a.pdf', 'file': ':/home/me/a.pdf:PDF'}"),
    ],
)
def test_fields(fields, name, expected):
    assert str(getattr(only(fields), name)) == expected


def test_links_keep_their_kind_and_are_not_read_as_tex():
    record = only(r"url = {http://a.org/~me/a{\_}b--c\%20}, code = {https://b.org}, file = {https://c.org/a.pdf}")
    assert [(link.kind, link.url) for link in record.links] == [
        ("web", "http://a.org/~me/a_b--c%20"),
        ("pdf", "https://c.org/a.pdf"),
        ("code", "https://b.org"),
    ]


def test_an_orcid_in_a_name_goes_to_its_person():
    (name,) = only(r"author = {Ilka Mars\orcidID{0000-0002-1825-0097}}").authors
    assert (str(name), name.orcid) == ("Ilka Mars", "0000-0002-1825-0097")


@pytest.mark.parametrize(
    ("entry_type", "genre", "expected"),
    [
        ("thesis", "phdthesis", "phdthesis"),
        ("phdthesis", "Bachelor's thesis", "mastersthesis"),
        ("software", "", "software"),
    ],
)
def test_types(entry_type, genre, expected):
    assert only(f"type = {{{genre}}}", entry_type).type == expected


@pytest.mark.parametrize(("key", "label"), [("patenteu", "European patent"), ("patreqfr", "French patent request")])
def test_a_biblatex_key_becomes_its_phrase(key, label):
    assert only(f"type = {{{key}}}", "patent").genre == label
