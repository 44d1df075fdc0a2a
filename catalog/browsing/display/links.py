"""The links that lead from a paper to its text and to what goes with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from catalog.bibliography.identifiers import arxiv_url, dblp_url, doi_url, pubmed_url
from catalog.bibliography.links import MACHINE_KINDS, LinkKind
from catalog.bibliography.record import Record
from catalog.models import Attachment
from catalog.models.papers import LINK_KINDS
from catalog.store.bulk import where_in


class LabelledLink(NamedTuple):
    label: str
    url: str


def public_files(paper_ids: Iterable[int], origin: str = "") -> dict[int, list[LabelledLink]]:
    """Return the links to the papers' public attachments, by paper."""
    files = defaultdict(list)
    rows = Attachment.objects.public().order_by("id").values_list("paper", "paper__slug", "name", "label")
    for paper, slug, name, label in where_in(rows, "paper", paper_ids):
        url = origin + reverse("attachment", args=[slug, name])
        files[paper].append(LabelledLink(f"PDF ({label})" if label else "PDF", url))
    return files


def links_of(record: Record, files: Iterable[LabelledLink], preprint_url: str = "") -> list[LabelledLink]:
    """Return all of a paper's links, the full text first. `files` are its public attachments."""
    pdfs = [LabelledLink("PDF", link.url) for link in record.links if link.as_shown_by_url().kind == LinkKind.PDF]
    links = [*files, *pdfs]
    if record.doi:
        links.append(LabelledLink("DOI", doi_url(record.doi)))
    if preprint_url:
        links.append(LabelledLink(_("Preprint"), preprint_url))
    if record.arxiv:
        links.append(LabelledLink("arXiv", arxiv_url(record.arxiv)))
    if record.open_url:
        links.append(LabelledLink(_("Open copy"), record.open_url))
    links += [
        LabelledLink(str(LINK_KINDS[link.kind]), link.url) for link in record.links if link.kind not in MACHINE_KINDS
    ]
    first_by_url: dict[str, LabelledLink] = {}
    for link in links:
        first_by_url.setdefault(link.url, link)
    return list(first_by_url.values())


def one_of_each(links: Iterable[LabelledLink]) -> list[LabelledLink]:
    """Return the first link of each label, for a list. A DOI there also stands in for the web page."""
    by_label: dict[str, LabelledLink] = {}
    for link in links:
        by_label.setdefault(link.label, link)
    if "DOI" in by_label and len(by_label) > 1:
        by_label.pop(str(LINK_KINDS[LinkKind.WEB]), None)
    return list(by_label.values())


def place_of(record: Record) -> str:
    """Return where a paper without a venue appeared."""
    return record.container or record.institution or record.publisher or record.howpublished


def identifiers(record: Record) -> Iterator[tuple[str, str, str]]:
    """Yield the name, the value and the URL of each of a paper's identifiers."""
    for name, value, url in (
        ("DOI", record.doi, doi_url),
        ("arXiv", record.arxiv, arxiv_url),
        ("PubMed", record.pmid, pubmed_url),
        ("dblp", record.dblp_key, dblp_url),
    ):
        if value:
            yield name, value, url(value)
