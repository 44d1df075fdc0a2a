"""The links that lead from a paper to its text and to what goes with it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.bibliography.identifiers import arxiv_url, dblp_url, doi_url, pubmed_url
from catalog.bibliography.links import MACHINE_KINDS, LinkKind
from catalog.bibliography.record import Record
from catalog.models import Attachment
from catalog.models.papers import LINK_KINDS
from catalog.store.prepared import IDS, VALUE, prepared


class Outlink(NamedTuple):
    label: str
    url: str


_attachments = prepared(
    lambda: (
        Attachment.objects.public(today=VALUE)
        .filter(paper__in=IDS)
        .order_by("paper_id", "id")
        .values_list("paper_id", "paper__slug", "name", "label")
    )
)


def public_files(paper_ids: Iterable[int], origin: str = "") -> dict[int, list[Outlink]]:
    files = defaultdict(list)
    for paper, slug, name, label in _attachments(paper_ids, timezone.localdate()):
        files[paper].append(
            Outlink(f"PDF ({label})" if label else "PDF", origin + reverse("attachment", args=[slug, name]))
        )
    return files


def outlinks(record: Record, files: Iterable[Outlink], preprint_url: str = "") -> list[Outlink]:
    """Every one, the full text first. `files` are its public attachments."""
    pdfs = [Outlink("PDF", link.url) for link in record.links if link.kind == LinkKind.PDF]
    links = [*files, *pdfs]
    if record.doi:
        links.append(Outlink("DOI", doi_url(record.doi)))
    if preprint_url:
        links.append(Outlink(_("Preprint"), preprint_url))
    if record.arxiv:
        links.append(Outlink("arXiv", arxiv_url(record.arxiv)))
    links += [Outlink(str(LINK_KINDS[link.kind]), link.url) for link in record.links if link.kind not in MACHINE_KINDS]
    first_by_url: dict[str, Outlink] = {}
    for link in links:
        first_by_url.setdefault(link.url, link)
    return list(first_by_url.values())


def one_of_each(links: Iterable[Outlink]) -> list[Outlink]:
    """For a list, where a DOI also stands in for the web page."""
    by_label: dict[str, Outlink] = {}
    for link in links:
        by_label.setdefault(link.label, link)
    if "DOI" in by_label and len(by_label) > 1:
        by_label.pop(str(LINK_KINDS[LinkKind.WEB]), None)
    return list(by_label.values())


def identifiers(record: Record) -> Iterator[tuple[str, str, str]]:
    """The name, the value and the address of each."""
    for name, value, url in (
        ("DOI", record.doi, doi_url),
        ("arXiv", record.arxiv, arxiv_url),
        ("PubMed", record.pmid, pubmed_url),
        ("dblp", record.dblp_key, dblp_url),
    ):
        if value:
            yield name, value, url(value)
