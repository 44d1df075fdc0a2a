"""No reader raises, whatever is done to a file."""

import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from catalog.bibliography.record_json import record_to_json
from catalog.formats import contract
from catalog.formats.rdf.vocabulary import KNOWN_PREFIXES
from catalog.formats.reading import ImportTooLargeError
from tests.formats.reading_aids import assert_reads, read
from tests.formats.test_csl import ITEMS
from tests.formats.test_dblp_xml import ARTICLE
from tests.formats.test_examples import example
from tests.formats.test_exports import FULL, exported
from tests.formats.test_rdf import GRAPHS, PREFIXES, RDF_XML
from tests.formats.test_tagged_formats import MEDLINE

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)

FILES = {name: exported(name, [FULL]).decode() for name in ("endnote", "ris", "csl-json", "csv")}
# Sorted, since rdflib's order changes from run to run.
FILES["ntriples"] = "".join(sorted(exported("ntriples", [FULL]).decode().splitlines(keepends=True)))
FILES |= {
    "turtle": PREFIXES + "\n".join(text for text, _ in GRAPHS.values()),
    "rdfxml": RDF_XML.format('<!ENTITY a "Ice">', "&a; Thaw"),
    "jsonld": json.dumps(
        {"@context": KNOWN_PREFIXES, "@id": "a", "dc:title": "Thaw", "bibo:authorList": {"@list": ["Al Day"]}}
    ),
    "medline": MEDLINE,
    "dblp-xml": f"<dblp>{ARTICLE}</dblp>",
    "d2r": example("d2r-cao-2014"),
    "puma": example("puma-dietrich-2014"),
}
SPLINTERS = [
    *"\n\t\0 \"'<>{}[](),;:.&%@\\-/#²٣ß",
    "\n\n",
    "9" * 5000,
    "\\ud800",
    "&#0;",
    "null",
    "<i>",
    "</i>",
    "10.",
    "%zz",
]
edits = st.lists(
    st.tuples(
        st.integers(0, 10**6), st.sampled_from([0, 0, 1, 5, 40]), st.sampled_from(SPLINTERS) | st.text(max_size=3)
    ),
    min_size=1,
    max_size=8,
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*SPLINTERS, "\ud800", "Thaw"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from("date-parts raw family literal name pubshelf authors.1".split()), inner, max_size=3
        )
    ),
    max_leaves=6,
)


def mutated(text, changes):
    for place, length, splinter in changes:
        start = place * 7919 % (len(text) + 1)
        text = text[:start] + splinter + text[start + length :]
    return text


def assert_all_accounted_for(file):
    assert file.readings
    for reading in file.readings:
        assert reading.record or reading.messages or reading.is_container
        stored = [
            reading.text,
            reading.key,
            *reading.messages,
            record_to_json(reading.record) if reading.record else "",
        ]
        assert "".join(stored).encode()


@pytest.mark.parametrize("format_name", FILES)
@seeded
@given(changes=edits, is_named=st.booleans())
def test_mutated_text(format_name, changes, is_named):
    assert_all_accounted_for(read(mutated(FILES[format_name], changes), format_name if is_named else ""))


@settings(seeded, max_examples=150)
@given(name=st.sampled_from(["title", "author", "issued", "custom", "type", "id", "URL", "x"]), value=json_values)
def test_any_json_as_a_csl_value(name, value):
    assert_all_accounted_for(read(json.dumps([ITEMS["Crossref"][0] | {name: value}]), "csl-json"))


WORKBOOK = exported("xlsx", [FULL])


@seeded
@given(member=st.integers(0, 20), changes=edits)
def test_a_mutated_workbook(member, changes):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as source, zipfile.ZipFile(file, "w") as archive:
        names = source.namelist()
        for name in names:
            text = source.read(name).decode()
            archive.writestr(name, mutated(text, changes) if name == names[member % len(names)] else text)
    assert_all_accounted_for(read(file.getvalue()))


@pytest.mark.parametrize("format_name", [*FILES, "xlsx"])
@pytest.mark.parametrize("content", [b"Dear all, the list is attached.", WORKBOOK[:900]], ids=["letter", "half a zip"])
def test_a_file_in_another_format_than_was_named(format_name, content):
    (reading,) = read(content, format_name).readings
    assert reading.record is None and reading.messages


@pytest.mark.parametrize(
    "text", ["%0 Book\n%T A\n" * 4, "TY  - JOUR\n" * 4, "Title,Year\n" + "A,1\n" * 4, f"<dblp>{ARTICLE * 4}"]
)
def test_too_many_records_are_refused(monkeypatch, text):
    monkeypatch.setattr(contract, "MAX_RECORDS", 3)
    with pytest.raises(ImportTooLargeError):
        read(text)


def test_utf_8_that_mixes_scripts_is_not_taken_for_windows_1252():
    text = example("puma-dietrich-2014").split("\n\n")[0].replace("%I Springer", "%I Springer 很唬嫡摈")
    assert_reads(text, "endnote", {"publisher": "Springer 很唬嫡摈"})
