import pytest
from django.utils import translation

from catalog.models import Paper
from catalog.publishing.citations.styles import COMMON_STYLES, Style
from catalog.publishing.errors import BadOptionError
from catalog.store.reading.records import public_records
from tests.publishing.aids import download


@pytest.fixture
def records(awkward, add_bibtex):
    add_bibtex("@misc{page, title = {Thaw notes}, url = {https://example.org/notes}}", "page.bib")
    return {record.key: record for record in public_records(Paper.objects.all())}


TITLE = "Is Escherichia coli in Rn Bayesian at 100% H2O?"
EXPECTED = {
    ("apa", "signs"): "Kim, J.-H., van der Berg, M. de la L., Thaw & Frost Consortium, & King, J. A., Jr. (2021). "
    f"{TITLE} J. Odd Res., 3(2), 101–119. https://doi.org/10.1000/a_b",
    ("ieee", "signs"): "J.-H. Kim, M. de la L. van der Berg, Thaw & Frost Consortium, and J. A. King Jr., "
    f"“{TITLE}” J. Odd Res., vol. 3, no. 2, pp. 101–119, Mar. 2021, doi: 10.1000/a_b.",
    ("vancouver", "signs"): "Kim JH, van der Berg M de la L, Thaw & Frost Consortium, King JA Jr. "
    f"{TITLE} J Odd Res. 2021 Mar;3(2):101–19. doi:10.1000/a_b",
    ("apa", "thesis"): "Marsland, I. (2019). Thaw sensors [Bachelor's thesis]. University of Oslo.",
    ("ieee", "thesis"): "I. Marsland, “Thaw sensors,” Bachelor's thesis, University of Oslo, 2019.",
    ("chicago", "thesis"): "Marsland, Ilka. 2019. “Thaw Sensors.” Bachelor's thesis, University of Oslo.",
    ("nature", "thesis"): "Marsland, I. Thaw sensors. (University of Oslo, 2019). [Bachelor's thesis]",
    ("apa", "volume"): "Marsland, I. (Ed.). (2020). Thaw 2020. Springer.",
    ("chicago", "volume"): "Marsland, Ilka, ed. 2020. Thaw 2020. Springer.",
    ("apa", "page"): "Thaw notes. (n.d.). https://example.org/notes",
    ("acm", "soon"): "Ilka Marsland. 2024. Soon. Seasonal Notes (2024). [In press]",
}


def test_citations(records):
    assert {(style, key): Style(style).cite(records[key]).plain for style, key in EXPECTED} == EXPECTED


@pytest.mark.parametrize(
    ("style", "type_", "fields", "ending"),
    [
        ("vancouver", "article", "journal={J}, pages={1--14}", "J. 2020;1–14."),
        ("vancouver", "article", "journal={J}, pages={12--123}", "J. 2020;12–123."),
        ("vancouver", "article", "journal={J}, pages={21:1--21:26}", "J. 2020;21:1–21:26."),
        ("chicago", "article", "journal={J}, volume=3, pages={104--1045}", "J 3: 104–1045."),
        ("chicago", "article", "journal={J}, volume=3, pages={321--328}", "J 3: 321–28."),
        ("ieee", "article", "journal={J}, volume={B-12}, number={012001}", "J, vol. B-12, no. 012001, 2020."),
        ("ieee", "article", "journal={J}, number={3-4}", "J, no. 3–4, 2020."),
        ("acm", "inproceedings", "booktitle={Thaw}", "In Thaw, 2020."),
        ("apa", "misc", "howpublished={Talk at Thaw Days}", "Der lange Frost. Talk at Thaw Days."),
        ("apa", "misc", r"howpublished={\url{https://example.org/a}}", "Der lange Frost. https://example.org/a"),
        ("apa", "manual", "organization={Thaw Trust}", "Der lange Frost. Thaw Trust."),
        (
            "apa",
            "article",
            "journal={CoRR}, volume={abs/2001.00042}",
            "Frost (arXiv:2001.00042). arXiv. https://arxiv.org/abs/2001.00042",
        ),
        ("ieee", "article", "journal={Electron. Colloquium Comput. Complex.}, volume={TR20-1}", "2020, ECCC: TR20-1."),
        ("chicago", "article", "journal={bioRxiv}", "Preprint, bioRxiv."),
        ("acm", "article", "journal={bioRxiv}", "Der lange Frost. [bioRxiv]"),
        ("chicago", "book", "language={ngerman}", "Der lange Frost."),
        ("chicago", "book", "language={american}", "Der Lange Frost."),
        ("chicago", "book", "", "Der lange Frost."),
        ("apa", "book", "edition={Second}", "Frost (2nd ed.)."),
        ("apa", "book", "edition={3., Auflage}", "Frost (3rd ed.)."),
        ("apa", "book", "edition={Revised}", "Frost (Revised ed.)."),
        ("acm", "book", "edition={3rd ed.}", "Frost (3rd ed.)."),
        ("acm", "book", "edition={Revised}", "Frost (Revised ed.)."),
        (
            "apa",
            "inproceedings",
            "booktitle={Thaw}, series={Ice Notes}, number=192, pages={1--9}",
            "Thaw, Ice Notes, 1–9.",
        ),
        ("apa", "inproceedings", "booktitle={Thaw}, editor={Ek, Bo}, number=192, pages={1--9}", "Thaw (pp. 1–9)."),
        ("apa", "techreport", "number=192, institution={Thaw Trust}", "Frost (No. 192). Thaw Trust."),
        ("chicago", "book", "series={Berichte aus der Kälte}, number=7", "Frost. Berichte aus der Kälte 7."),
        ("ieee", "incollection", "booktitle={Thaw}, series={Ice}, number=7, publisher={GI}", "Ice, no. 7, GI, 2020."),
        (
            "ieee",
            "article",
            "journal={arXiv}, eprint={2001.00042}, doi={10.48550/x}",
            ", arXiv: 2001.00042. doi: 10.48550/x.",
        ),
    ],
)
def test_the_details_after_the_authors(add_bibtex, style, type_, fields, ending):
    add_bibtex(f"@{type_}{{a, author={{Marsland, Ilka}}, title={{Der lange Frost}}, year=2020, {fields}}}")
    (record,) = public_records(Paper.objects.all())
    assert Style(style).cite(record).plain[-len(ending) :] == ending


@pytest.mark.parametrize(
    ("style", "title", "printed"),
    [
        ("ieee", "Ice melts.", "“Ice melts,”"),
        ("ieee", "Ice in the U.S.", "“Ice in the U.S.,”"),
        ("chicago", "Large-scale state-of-the-art ice", "Large-Scale State-of-the-Art Ice"),
        ("chicago", "GPU-based k-means: a (new) look at e-Science", "GPU-Based k-Means: A (New) Look at e-Science"),
        ("chicago", "What {B}ayesian ice is made of", "What Bayesian Ice Is Made Of"),
        ("chicago", "Das and the von Neumann die", "Das and the von Neumann Die"),
        ("chicago", "Schnelle Berechnung kalter Winter", "Schnelle Berechnung kalter Winter"),
        ("chicago", "La glace dans les montagnes", "La glace dans les montagnes"),
    ],
)
def test_the_case_and_the_end_of_a_title(add_bibtex, style, title, printed):
    add_bibtex(f"@article{{a, author={{Marsland, Ilka}}, title={{{title}}}, journal={{J}}, year=2020}}")
    (record,) = public_records(Paper.objects.all())
    assert printed in Style(style).cite(record).plain


def test_a_paper_without_a_year_is_in_press(add_bibtex):
    add_bibtex("@article{a, author={Marsland, Ilka}, title={Soon}, journal={J}, note={to appear}}")
    (record,) = public_records(Paper.objects.all())
    assert Style("apa").cite(record).plain == "Marsland, I. (in press). Soon. J."


def test_a_style_takes_its_terms_from_the_language(records):
    assert "(Hrsg.)" in Style("apa", "de").cite(records["volume"]).plain


@pytest.mark.parametrize(
    ("style", "type_", "fields", "printed"),
    [
        ("ieee", "misc", "year=2020", "I. Marsland, B. Okoro und A. Lee,"),
        ("chicago", "misc", "year=2020", "Benedek Okoro und Ann Lee."),
        ("apa", "book", "year=2020, edition={Second}", "(2. Aufl.)"),
        ("apa", "article", "journal={J}, note={to appear}", "(im Druck)"),
        ("apa", "phdthesis", "year=2020, school={Oslo}", "[Dissertation]"),
        ("ieee", "mastersthesis", "year=2020, school={Oslo}", ", Masterarbeit, Oslo"),
    ],
)
def test_a_german_citation_has_no_english_left(add_bibtex, style, type_, fields, printed):
    add_bibtex(f"@{type_}{{a, author={{Ilka Marsland and Benedek Okoro and Ann Lee}}, title={{Frost}}, {fields}}}")
    (record,) = public_records(Paper.objects.all())
    with translation.override("de"):
        assert printed in Style(style, "de").cite(record).plain


def test_every_common_style_prints_each_title_once_and_ends_a_cut_byline_in_et_al(records):
    for style in map(Style, COMMON_STYLES):
        assert style.cite(records["bare"]).plain.count("[Untitled]") == 1
        cut = style.cite(records["scripts"]).plain
        assert "王伟" in cut and "et al." in cut and "others" not in cut and "& et al" not in cut


def test_a_whole_name_is_bold_and_no_other(records):
    wanted = {
        "apa": "van der Berg, M. de la L.",
        "acm": "Maria de la Luz van der Berg",
        "vancouver": "van der Berg M de la L",
    }
    for style, name in wanted.items():
        spans = Style(style).cite(records["signs"], bold={"maria-de-la-luz-van-der-berg"}).spans
        assert [span.text for span in spans if "b" in span.tags] == [name]


def test_et_al_does_not_swallow_a_member(samples):
    (record,) = public_records(Paper.objects.filter(year=2011))
    assert Style("ieee").cite(record, bold={"allen-d-malony"}).plain.startswith("A. D. Malony et al., ")
    assert ", S. Tomov, " in Style("ieee").cite(record, bold={"stanimire-tomov"}).plain


def test_formatting_survives(records):
    html = Style("apa").cite(records["signs"]).html
    assert all(part in html for part in ("<i>Escherichia coli</i>", "<sub>2</sub>", "<math>", "<i>J. Odd Res.</i>"))
    assert '<a href="https://doi.org/10.1000/a_b">https://doi.org/10.1000/a_b</a>' in html


@pytest.mark.parametrize(
    "name", ["springer-lecture-notes-in-computer-science", "MLA", "nature-digest", "chicago-notes"]
)
def test_any_style_by_name(records, name):
    assert "Marsland" in Style(name).cite(records["thesis"]).plain


@pytest.mark.parametrize(
    "name", ["no-such-style", "../styles/apa", "/etc/passwd", "dependent/nature-digest", "a" * 300]
)
def test_a_style_is_a_name_and_never_a_path(name):
    with pytest.raises(BadOptionError, match="there is no style"):
        Style(name)


def test_the_cite_page(awkward, client):
    url = f"/papers/{Paper.objects.get(key='thesis').slug}/cite/"
    page = download(client, url).decode()
    assert all(f">{label}<" in page for label in COMMON_STYLES.values()) and page.count("data-copy>") == 6
    assert download(client, f"{url}?style=mla").count(b"data-copy>") == 7
    refused = client.get(f"{url}?style=nonsense")
    assert refused.status_code == 400 and "there is no style “nonsense”" in refused.text
