"""The papers that come closest to a search which few or none match."""

from dataclasses import replace

from catalog.browsing.filters.filterset import PaperFilter
from catalog.store.search import Match, Search

from .items import ItemMaker, ListItem

FEW_PAPERS = 5  # A search that finds fewer is followed by the closest papers.
MAX_CLOSEST = 10
MIN_TERMS_BESIDE_MATCHES = 3  # A paper that lacks one of two words is too far off to stand beside real matches.


def closest_items(paper_filter: PaperFilter, found_ids: list[int], text: str) -> list[ListItem]:
    """Return the papers that pass the other filters and rank highest for the text, with the words that each lacks."""
    search = Search(text, Match.BEST)
    terms = search.query.terms
    wants_the_very_phrase = len(terms) == 1 and terms[0].is_quoted
    if wants_the_very_phrase or (found_ids and len(terms) < MIN_TERMS_BESIDE_MATCHES):
        return []
    if set(found_ids) & set(search.exact_ids):
        return []  # The visitor has named one paper, and has got it.
    ids = search.closest(paper_filter.without("q").exclude(pk__in=found_ids), MAX_CLOSEST)
    missing = search.missing_terms(ids) if ids else {}
    items = ItemMaker("none", search.query, paper_filter.values.get("author", ())).items(ids)
    return [replace(item, missing_words=[term.typed for term in missing[item.id]]) for item in items]
