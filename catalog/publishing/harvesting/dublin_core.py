"""Papers in unqualified Dublin Core, with the `info:eu-repo` terms that European libraries read."""

from collections.abc import Collection, Iterator
from urllib.parse import urlsplit

from catalog.bibliography.access import CLOSED, open_copy
from catalog.bibliography.identifiers import find_issns
from catalog.bibliography.record import PART_TYPES, PaperType, Record, Status
from catalog.browsing.display.links import identifiers, public_files
from catalog.formats.rdf.writing import CatalogueIris
from catalog.models import Author, Authorship, Paper, SiteSettings
from catalog.models.papers import has_open_access
from catalog.store.reading.records import public_papers

Elements = list[tuple[str, str]]  # Each is a name without its `dc:`, and a text.

_SEMANTICS = "info:eu-repo/semantics/"
_TYPES = {
    PaperType.ARTICLE: "article",
    PaperType.INPROCEEDINGS: "conferenceObject",
    PaperType.PROCEEDINGS: "conferenceObject",
    PaperType.PREPRINT: "preprint",
    PaperType.BOOK: "book",
    PaperType.INCOLLECTION: "bookPart",
    PaperType.INBOOK: "bookPart",
    PaperType.PHDTHESIS: "doctoralThesis",
    PaperType.MASTERSTHESIS: "masterThesis",
    PaperType.TECHREPORT: "report",
    PaperType.PATENT: "patent",
}
_DCMI_TYPES = {PaperType.SOFTWARE: "Software", PaperType.DATASET: "Dataset"}
_VERSIONS = {Status.SUBMITTED: "submittedVersion", Status.ACCEPTED: "acceptedVersion"}


def elements_by_paper(ids: Collection[int], base: str) -> dict[int, Elements]:
    """Return the elements of each of these public papers. Its page is its first identifier."""
    iris, site = CatalogueIris(base), urlsplit(base)
    found: dict[int, Elements] = {}
    open_ids = set(Paper.objects.filter(has_open_access(), pk__in=ids).values_list("id", flat=True))
    for paper in public_papers(ids, SiteSettings.current()):
        found[paper.id] = [("identifier", str(iris.page("papers", paper.slug))), *_of_record(paper.record)]
        if paper.id in open_ids or paper.record.open_access == CLOSED:
            found[paper.id].append(("rights", _SEMANTICS + ("openAccess" if paper.id in open_ids else "closedAccess")))
    for id_, files in public_files(found, f"{site.scheme}://{site.netloc}").items():
        found[id_] += [("format", "application/pdf"), *(("identifier", file.url) for file in files)]
    credits = Authorship.objects.filter(paper__in=list(found), role=Authorship.Role.CREDITED).order_by("position")
    for credit in credits.select_related("author"):
        assert isinstance(credit.author, Author)
        found[credit.paper_id].append(("contributor", credit.author.name.inverted))
    preprints = Paper.objects.filter(pk__in=list(found), published_version__is_hidden=False)
    for id_, slug in preprints.values_list("id", "published_version__slug"):
        found[id_].append(("relation", str(iris.page("papers", slug))))
    return {id_: [(name, text) for name, text in dict.fromkeys(elements) if text] for id_, elements in found.items()}


def _of_record(record: Record) -> Iterator[tuple[str, str]]:
    yield "title", record.title.as_plain()
    yield from (("creator", name.inverted) for name in record.authors)
    yield from (("contributor", name.inverted) for name in record.editors)
    yield from (("subject", keyword) for keyword in record.keywords)
    yield "description", record.abstract.as_plain() or record.synopsis
    if record.status == Status.RETRACTED:
        yield "description", "This paper has been retracted."
    yield "publisher", record.publisher or record.institution
    yield "date", str(record.date or "")
    yield "type", _SEMANTICS + _type_of(record)
    if record.status in _VERSIONS:
        yield "type", _SEMANTICS + _VERSIONS[record.status]
    yield "type", _DCMI_TYPES.get(record.type, "Text")
    yield "language", record.language
    yield "source", _source(record)
    yield from (("identifier", url) for _name, _value, url in identifiers(record))
    yield "identifier", open_copy(record)
    yield "rights", record.licence
    yield from (("source", f"urn:issn:{issn}") for issn in find_issns(record.issn))
    if record.isbn:  # A chapter's or a conference paper's is that of its volume.
        yield "source" if record.type in PART_TYPES else "identifier", f"ISBN {record.isbn}"


def _type_of(record: Record) -> str:
    is_bachelors = record.type == PaperType.MASTERSTHESIS and "bachelor" in record.genre.lower()
    return "bachelorThesis" if is_bachelors else _TYPES.get(record.type, "other")


def _source(record: Record) -> str:
    """Return where a paper appeared, such as "Journal of Tides 4(2), 10–19"."""
    issue = f"{record.volume}({record.number})" if record.volume and record.number else record.volume or record.number
    place = record.container or record.series
    return place and ", ".join(filter(None, [f"{place} {issue}".strip(), record.pages]))
