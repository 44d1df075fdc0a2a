import pytest

from catalog.curation.review import KINDS
from catalog.models import Author, Paper
from tests.catalogue_state import entry, everything
from tests.conftest import EXAMPLES

WITH_DOI = {"doi": "10.5555/a"}
FAULTS = {
    "duplicate-papers": entry() + entry("b", year=2021),
    "duplicate-authors": entry(author="Jörg Müller") + entry("b", title="B", author="Joerg Mueller"),
    "preprints": entry(journal="arXiv:2101.00001") + entry("b", title="Kites as Good Weather Stations"),
    "duplicate-venues": entry(journal="Journal of Imagined Systems")
    + entry("b", title="B", journal="Journal of Imagned Systems"),
    "uncertain-order": next(path for path in EXAMPLES if "malony" in path.name).read_text(),
    "inferred-links": entry(author="Ilka Mars and Hugh Drum") + entry("b", title="B", author="I. Mars and Hugh Drum"),
    "missing-year": entry(year=None),
    "missing-doi": entry() + entry("b", title="B", **WITH_DOI),
}


@pytest.mark.parametrize(
    ("name", "answer"), [(n, a) for n in KINDS for a in ("fix", "dismiss") if getattr(KINDS[n], a)]
)
def test_a_finding_is_found_and_an_answer_lasts(add_bibtex, name, answer):
    kind = KINDS[name]
    add_bibtex(FAULTS[name])
    (finding,) = kind.first(10)
    before = everything()
    getattr(kind, answer)(list(finding.ids), list(finding.papers), None)
    assert everything() != before
    add_bibtex(FAULTS[name])
    assert kind.first(10) == []


def test_a_clean_catalogue_has_no_findings(add_bibtex):
    add_bibtex(
        entry(author="Wei Wang and Wei-Ming Wang", journal="Physical Review A", **WITH_DOI)
        + entry("b", title="Signal Boxes", author="Wen Wang", journal="Physical Review B", doi="10.5555/b")
    )
    assert (Paper.objects.count(), Author.objects.count()) == (2, 3)
    assert [name for name, kind in KINDS.items() if kind.first(1)] == []
