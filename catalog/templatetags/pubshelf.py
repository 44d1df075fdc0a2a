from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from django import template
from django.conf import settings
from django.db import DatabaseError
from django.urls import reverse

from catalog.browsing.display import markdown, numbers
from catalog.browsing.languages import Version, root_of, versions_of
from catalog.browsing.urls import ListUrl, url_maker
from catalog.members.ownership import owns
from catalog.models import Author, Paper, SiteSettings

register = template.Library()

_FOR_LISTS = {
    "BibTeX": "bib", "BibLaTeX": "bib", "RIS": "ris", "EndNote": "enw", "CSL-JSON": "json", "CSV": "csv",
    "Excel": "xlsx", "Turtle": "ttl",
}  # fmt: skip
_FOR_PAPERS = _FOR_LISTS | {
    "RDF/XML": "rdf", "N-Triples": "nt", "JSON-LD": "jsonld", "Word": "docx", "Markdown": "md", "LaTeX": "tex",
}  # fmt: skip
_FOR_STATIC_PAPERS = {"BibTeX": "bib", "RIS": "ris", "CSL-JSON": "json", "Turtle": "ttl"}


class ExportLink(NamedTuple):
    label: str
    extension: str
    url: ListUrl

    @property
    def url_as_listed(self) -> ListUrl:
        """Return the URL for just what a page lists, without the preprints that it folds away."""
        return self.url.setting("versions", "latest")


@register.simple_tag(takes_context=True)
def site_identity(context: template.Context) -> SiteSettings:
    """Return the site settings, or their defaults, since the page that tells of a broken database must render too."""
    try:
        return (site if isinstance(site := context.get("site"), SiteSettings) else SiteSettings.current()).translated
    except DatabaseError:
        return SiteSettings()


@register.simple_tag
def path(name: str, *arguments: str) -> str:
    """Do as `url` does. Groups' copies of the header, the footer and the frame use this."""
    return reverse(name, args=arguments)


@register.simple_tag(takes_context=True)
def language_versions(context: template.Context) -> list[Version]:
    """Return this page in each language, with its filters, for the switch."""
    request = context.get("request")
    return versions_of(request.resolver_match, request.GET.urlencode()) if request else versions_of(None, "")


@register.simple_tag(takes_context=True)
def canonical_versions(context: template.Context) -> list[Version]:
    """Return this page in each language for search engines, if it is one that they are to index."""
    if not context.get("canonical") or context.get("is_narrowed"):
        return []
    return versions_of(context["request"].resolver_match, urlsplit(context["canonical"]).query)


@register.simple_tag
def site_root() -> str:
    """Return the path that the whole site starts with, which has no language's prefix."""
    return root_of(settings.LANGUAGE_CODE)


@register.simple_tag
def sparql_url() -> str:
    return reverse("sparql") if settings.SPARQL_ENABLED else ""


@register.simple_tag
def university_sign_in() -> dict[str, str] | None:
    """Return the address and name of the university's sign-in, if it is set up."""
    return {"url": reverse("sign-in"), "name": settings.SIGN_IN_NAME} if settings.SIGN_IN_ISSUER else None


@register.filter
def has_paper(member: Author, paper: Paper) -> bool:
    return owns(member, paper.pk)


register.filter("markdown", markdown.as_html)
register.filter("markdown_as_plain", markdown.as_plain)
register.filter("first_paragraph", markdown.first_paragraph)
register.filter("thousands", numbers.thousands)


@register.filter
def list_exports(url: ListUrl) -> list[ExportLink]:
    export_path, url = url_maker("export"), url.without("versions")
    return [_export_link(label, extension, url.at(export_path(extension))) for label, extension in _FOR_LISTS.items()]


@register.filter
def paper_exports(paper: Paper, is_static: bool = False) -> Iterator[ExportLink]:
    for label, extension in (_FOR_STATIC_PAPERS if is_static else _FOR_PAPERS).items():
        yield _export_link(label, extension, ListUrl(reverse("paper-export", args=[paper.slug, extension])))


def _export_link(label: str, extension: str, url: ListUrl) -> ExportLink:
    return ExportLink(label, extension, url.setting("dialect", "biblatex") if label == "BibLaTeX" else url)
