from collections.abc import Iterable, Iterator
from html import escape

from django import template
from django.conf import settings
from django.db import DatabaseError
from django.utils.safestring import SafeString, mark_safe

from catalog.browsing.addresses import ListUrl, path_of, url_pattern
from catalog.browsing.charts import Bar
from catalog.browsing.facets import Choice
from catalog.browsing.metadata import Signpost
from catalog.browsing.outlinks import Outlink
from catalog.browsing.related import Mention
from catalog.models import Paper, SiteSettings

register = template.Library()

_FOR_LISTS = {
    "BibTeX": "bib", "BibLaTeX": "bib", "RIS": "ris", "EndNote": "enw", "CSL-JSON": "json", "CSV": "csv",
    "Excel": "xlsx", "Turtle": "ttl",
}  # fmt: skip
_FOR_PAPERS = _FOR_LISTS | {
    "RDF/XML": "rdf", "N-Triples": "nt", "JSON-LD": "jsonld", "Word": "docx", "Markdown": "md", "LaTeX": "tex",
}  # fmt: skip


@register.simple_tag(takes_context=True)
def site_identity(context: template.Context) -> SiteSettings:
    """The page that tells of a broken database must render too."""
    try:
        return site if isinstance(site := context.get("site"), SiteSettings) else SiteSettings.current()
    except DatabaseError:
        return SiteSettings()


register.simple_tag(path_of, name="path")


@register.simple_tag
def slug_path(name: str, *arguments: str) -> str:
    """As `url`, and quicker, where the last argument is a slug."""
    return url_pattern(name, *arguments[:-1], "{}").format(arguments[-1])


@register.simple_tag
def sparql_url() -> str:
    return path_of("sparql") if settings.SPARQL_ENABLED else ""


@register.filter
def thousands(number: int) -> str:
    """As `intcomma`, which is too slow for the hundreds of counts on a page."""
    return f"{number:,}"


# The filters below write what a page repeats many times. A template's loop would take ten times as long.


@register.filter
def links(outlinks: Iterable[Outlink]) -> SafeString:
    return _joined(f"{_link(url, escape(label))} " for label, url in outlinks)


@register.filter
def choice_list(choices: Iterable[Choice]) -> SafeString:
    def item(choice: Choice) -> str:
        state = ' aria-current="true"' if choice.is_chosen else ""
        kind = ' class="member"' if choice.is_member else ""
        count = "" if choice.papers is None else f' <span class="count">{choice.papers:,}</span>'
        link = f'<a id="{escape(choice.id)}" href="{escape(choice.url)}" rel="nofollow"{state}>'
        return f"<li>{link}<span{kind}>{escape(choice.label)}</span>{count}</a></li>"

    return _joined(["<ul>", *map(item, choices), "</ul>"])


@register.filter
def bars(of_chart: Iterable[Bar], targets: str = "") -> SafeString:
    """With `targets`, the room above a short bar can be clicked too."""
    return _joined(
        f'<a href="{escape(bar.url)}" rel="nofollow" tabindex="-1" class="{bar.style}">'
        f"<title>{escape(bar.label)}: {bar.papers:,}</title>"
        + (f'<rect class="target" x="{bar.x}" width="{bar.width}" height="100%"/>' if targets else "")
        + f'<rect x="{bar.x}" y="{bar.y}" width="{bar.width}" height="{bar.height}"/></a>'
        for bar in of_chart
    )


@register.filter
def definitions(facts: Iterable[tuple[object, str, str]]) -> SafeString:
    """From labels, values and maybe addresses."""
    return _joined(
        f"<dt>{escape(str(label))}</dt><dd>{_link(url, escape(value)) if url else escape(value)}</dd>"
        for label, value, url in facts
    )


@register.filter
def mention_list(mentions: Iterable[Mention]) -> SafeString:
    items = (f"<li>{_link(one.url, one.title)} <span>{escape(one.source)}</span></li>" for one in mentions)
    return _joined(['<ul class="mentions">', *items, "</ul>"])


@register.filter
def citation_tags(tags: Iterable[tuple[str, str]]) -> SafeString:
    return _joined(f'<meta name="citation_{name}" content="{escape(value)}">\n' for name, value in tags)


@register.filter
def link_tags(signposts: Iterable[Signpost]) -> SafeString:
    return _joined(
        f'<link rel="{relation}" href="{escape(url)}"' + (f' type="{media_type}">\n' if media_type else ">\n")
        for relation, url, media_type in signposts
    )


@register.filter
def list_exports(address: ListUrl) -> SafeString:
    return _joined(
        f'<a href="{url}" rel="nofollow">{label} <span class="count" aria-hidden="true">.{extension}</span></a>'
        for label, extension, url in _exports(_FOR_LISTS, address.at(path_of("export", "bib")))
    )


@register.filter
def paper_exports(paper: Paper) -> SafeString:
    exports = _exports(_FOR_PAPERS, ListUrl(url_pattern("paper-export", "{}", "bib").format(paper.slug)))
    return _joined(f'<li><a href="{url}" rel="nofollow">{label}</a></li>' for label, _, url in exports)


def _link(url: str, html: str) -> str:
    return f'<a href="{escape(url)}">{html}</a>'


def _joined(pieces: Iterable[str]) -> SafeString:
    return mark_safe("".join(pieces))


def _exports(extensions: dict[str, str], as_bibtex: ListUrl) -> Iterator[tuple[str, str, str]]:
    """The label, the extension and the escaped address of each."""
    stem, query = escape(as_bibtex.path.removesuffix("bib")), escape(as_bibtex.query)
    for label, extension in extensions.items():
        dialect = escape(as_bibtex.setting("dialect", "biblatex").query) if label == "BibLaTeX" else query
        yield label, extension, stem + extension + dialect
