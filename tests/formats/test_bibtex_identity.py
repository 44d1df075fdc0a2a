"""Record -> BibTeX -> Record is the identity, and no mutation of a file makes the reader raise."""

from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from catalog.bibliography.dates import date_of
from catalog.bibliography.limits import BadValueError
from catalog.bibliography.links import LinkKind
from catalog.bibliography.name_parsing import organisation, person
from catalog.bibliography.names import Byline
from catalog.bibliography.record import PaperType, Status
from catalog.bibliography.richtext import RichText, escape
from catalog.formats import bibtex
from catalog.formats.contract import Document
from catalog.formats.draft import Draft

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=250, suppress_health_check=list(HealthCheck)
)

AWKWARD = [
    *"\\{}$&#%_^~`'\"<>@,;=-–—“”‘.*/|",
    " and ",
    "&amp;",
    "<i>",
    "GPU",
    "Delft",
    "mRNA",
    "é",
    "Ü",
    "ł",
    "β",
    "Я",
    "王",
    " ",
]
text = st.lists(st.sampled_from(AWKWARD) | st.text("abcAB1", min_size=1, max_size=4), max_size=8).map("".join)
formulas = st.sampled_from([r"\sqrt{s}", r"O(n\log n)", "x^2&lt;y"]).map("<math>{}</math>".format)
styled = st.tuples(st.sampled_from(["i", "b", "sc", "code", "sub", "sup"]), text).map(
    lambda pair: f"<{pair[0]}>{escape(pair[1])}</{pair[0]}>"
)
rich = st.lists(text.map(escape) | styled | formulas | st.just(" <keep>Delft</keep> "), max_size=4).map(
    lambda parts: RichText.normalised("".join(parts))
)
word = st.sampled_from(
    ["Mars", "van Dyke", "Arrieta Valdemoro", "J. A.", "JA", "Ó", "O'Neil", "王", "Lee and Wu", "A, B", "Team", ""]
)
people = st.builds(person, word, word, st.sampled_from(["", "", "Jr."])) | st.builds(organisation, word)
names = st.builds(
    replace,
    people.filter(bool),
    equal_contribution=st.booleans(),
    orcid=st.sampled_from(["", "0000-0002-1825-0097"]),
    homonym=st.sampled_from(["", "0002"]),
)
bylines = st.just(Byline()) | st.builds(Byline, st.lists(names, min_size=1, max_size=3).map(tuple), st.booleans())


@st.composite
def records(draw):
    draft = Draft(
        key="k",
        type=draw(st.sampled_from(PaperType)),
        status=draw(st.sampled_from(Status)),
        title=draw(rich),
        abstract=RichText.normalised(draw(rich).markup.replace("<keep>", "").replace("</keep>", "")),
        authors=draw(bylines),
        editors=draw(bylines),
        date=date_of(draw(st.integers(0, 2100)), draw(st.integers(0, 12)), draw(st.integers(0, 31))),
        selected=draw(st.booleans()),
        hidden=draw(st.booleans()),
    )
    for name in draw(
        st.sets(st.sampled_from("container series volume publisher institution address note award".split()))
    ):
        draft.set(name, draw(text))
    draft.set("pages", draw(st.sampled_from(["", "3-9", "B2-7--B2-19", "e7"])))
    draft.set("doi", draw(st.sampled_from(["", "10.5555/a_b#c", "10.5555/(1)<2>"])))
    draft.set("arxiv", draw(st.sampled_from(["", "2101.00001"])))
    for kind in draw(st.lists(st.sampled_from(LinkKind), max_size=3)):
        draft.add_links("https://example.org/" + draw(text), kind)
    draft.add_keywords(draw(st.lists(st.sampled_from(["moss", "deep learning", "Smith, J.", "a; b", "C#", "Über"]))))
    for name in draw(st.sets(st.sampled_from(["annote", "interhash"]))):
        draft.keep(name, draw(st.sampled_from(["50% {done}", r"\emph{x}", "a # b"])))
    try:
        return draft.record()
    except BadValueError:
        assume(False)


@seeded
@given(records(), st.booleans())
def test_a_record_survives_the_full_export(record, biblatex):
    written = "".join(bibtex.write([record], biblatex=biblatex, everything=True))
    ((reading,),) = bibtex.read([Document("export.bib", written)])
    assert reading.record == record, written


FILE = r"""@string{j = "Tides"} @preamble{"\newcommand{\t}[1]{#1}"}
@article{a, author = {M{\"u}ller, J. and others}, title = {On $x^2$ \t{\emph{y}}}, journal = j # "s", year = 2020}
@incollection{b, author = "Ann Lee", title = {B}, crossref = {c}, pages = {1--2}, url = {http://a.org}}
@book{c, editor = {Cy Pell}, title = {C}, date = {2019-11}, keywords = {x, y}}"""


@seeded
@given(
    st.lists(
        st.tuples(st.integers(0, len(FILE)), st.integers(0, 9), st.sampled_from([*AWKWARD, "\n", "", "\0", "("])),
        max_size=8,
    )
)
def test_a_mutated_file_gives_records_or_reported_failures(mutations):
    mutated = FILE
    for position, length, inserted in mutations:
        mutated = mutated[:position] + inserted + mutated[position + length :]
    (readings,) = bibtex.read([Document("mutated.bib", mutated)])
    assert all(reading.record or reading.is_container or reading.messages for reading in readings)
