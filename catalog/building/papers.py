"""The small files of each paper: its exports, its item for search results, and the text that Pagefind indexes."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation

from catalog.browsing.filters.table import FACETS, FLAGS, with_facet_columns
from catalog.browsing.filters.values import as_parameter
from catalog.browsing.group_pages.overview import items_of
from catalog.browsing.languages import prefix_of, site_languages
from catalog.models import Paper, SiteSettings
from catalog.publishing.exports import BY_EXTENSION, written
from catalog.store.reading.records import public_papers
from catalog.store.search.names import spelled_out
from catalog.store.search.words import words_of

from .pages import Place, write, write_page

EXTENSIONS = ("bib", "ris", "json", "ttl")
SWITCHES = ("selected", "refereed")  # These are the flags whose meaning does not depend on other filters.


def export_places(slug: str) -> list[Place]:
    return [Place(f"papers/{slug}.{extension}") for extension in EXTENSIONS]


def write_papers(folder: Path, texts: Path, order: dict[int, int | None]) -> set[Place]:
    """Write the files of some papers, and return the places that they link to. `order` has each listed one's rank."""
    site, places = SiteSettings.current(), set[Place]()
    papers = list(public_papers(order, site))
    for paper in papers:
        for extension, place in zip(EXTENSIONS, export_places(paper.slug), strict=True):
            write(folder, place.file, b"".join(written([paper.record], BY_EXTENSION[extension].name)))
    listed = {paper.id: paper for paper in papers if order[paper.id] is not None}
    for language in reversed(site_languages()):  # The items of the first are left for the index.
        with translation.override(language):
            items = items_of(listed)
            for item in items:
                entry = render_to_string("pages/static_item.html", {"items": [item], "site": site, "is_static": True})
                places |= write_page(folder, f"{prefix_of(language)}papers/{listed[item.id].slug}/item.html", entry)
    filters = _filter_values(list(listed))
    for item in items:
        slug, record = listed[item.id].slug, listed[item.id].record
        context = {"record": record, "item": item, "filters": filters[item.id], "rank": f"{order[item.id]:07}"}
        context["other_spellings"] = _other_spellings(str(record.creators))
        write(texts, f"{slug}.html", render_to_string("pages/static_text.html", context))
    return places


def _other_spellings(names: str) -> str:
    """Return the words of some names as they are typed on an English keyboard, where that differs."""
    unusual = " ".join(word for word in names.split() if not word.isascii())
    return " ".join(dict.fromkeys(words_of(f"{unusual} {spelled_out(unusual)}")))


def _filter_values(ids: list[int]) -> dict[int, list[tuple[str, str]]]:
    """Return each paper's facets and switches, as the parameters of a list's URL would name them."""
    values = defaultdict(list)
    papers = with_facet_columns(Paper.objects.filter(pk__in=ids))
    for name, facet in FACETS.items():
        visible: Any = facet.model and set(facet.model.objects.filter(facet.visible).values_list("slug", flat=True))
        column = f"{facet.column}__slug" if facet.model else facet.column
        for id_, value in papers.order_by("id", column).values_list("id", column):
            if value in visible if facet.model else value != "":
                values[id_].append((name, as_parameter(value)))
    for name in SWITCHES:
        for id_ in papers.filter(FLAGS[name].condition_for({name: [True]})).values_list("id", flat=True):
            values[id_].append((name, "true"))
    return values


def facet_labels() -> list[dict[str, Any]]:
    """Return each facet's name and label, and the label of each of its values, for the site's script."""
    facets, listed = [], with_facet_columns(Paper.objects.listed())
    for name, facet in FACETS.items():
        used = listed.order_by(facet.column).values_list(facet.column, flat=True).distinct()
        values = facet.model.objects.filter(facet.visible, paper_count__gt=0).order_by("slug") if facet.model else used
        labels = {as_parameter(value): facet.label_of(value) for value in values}
        members = [value.slug for value in values if getattr(value, "is_member", False)]
        facets.append({"name": name, "label": str(facet.label), "values": labels, "members": members})
    return facets + [{"name": name, "label": str(FLAGS[name].label), "isSwitch": True} for name in SWITCHES]
