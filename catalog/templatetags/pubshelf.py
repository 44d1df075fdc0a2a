from collections.abc import Iterator

from django import template
from django.conf import settings
from django.db import DatabaseError
from django.urls import reverse

from catalog.browsing.addresses import ListAddress
from catalog.models import Paper, SiteSettings

register = template.Library()

_FOR_LISTS = {
    "BibTeX": "bib", "BibLaTeX": "bib", "RIS": "ris", "EndNote": "enw", "CSL-JSON": "json", "CSV": "csv",
    "Excel": "xlsx", "Turtle": "ttl",
}  # fmt: skip
_FOR_PAPERS = _FOR_LISTS | {
    "RDF/XML": "rdf", "N-Triples": "nt", "JSON-LD": "jsonld", "Word": "docx", "Markdown": "md", "LaTeX": "tex",
}  # fmt: skip


@register.simple_tag
def site_identity() -> SiteSettings:
    """The page that tells of a broken database must render too."""
    try:
        return SiteSettings.current()
    except DatabaseError:
        return SiteSettings()


@register.simple_tag
def sparql_url() -> str:
    return reverse("sparql") if settings.SPARQL_ENABLED else ""


@register.filter
def thousands(number: int) -> str:
    """As `intcomma`, which is too slow for the hundreds of counts on a page."""
    return f"{number:,}"


@register.filter
def list_exports(address: ListAddress) -> Iterator[tuple[str, str, str]]:
    return _exports(_FOR_LISTS, address.at(reverse("export", args=["bib"])))


@register.filter
def paper_exports(paper: Paper) -> Iterator[tuple[str, str, str]]:
    return _exports(_FOR_PAPERS, ListAddress(reverse("paper-export", args=[paper.slug, "bib"])))


def _exports(extensions: dict[str, str], as_bibtex: ListAddress) -> Iterator[tuple[str, str, str]]:
    """The label, the extension and the address of each."""
    for label, extension in extensions.items():
        address = as_bibtex.at(as_bibtex.path.removesuffix("bib") + extension)
        yield label, extension, str(address.setting("dialect", "biblatex") if label == "BibLaTeX" else address)
