"""What the search box offers while a visitor types: people, venues, projects and papers."""

from typing import NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from catalog.models import Author, Paper, Project, Venue
from catalog.store.reading.counts import with_most_papers
from catalog.store.search import Match, Part, Query, Search

from .display.highlighting import highlighted
from .lookups import name_matches
from .paper_page.related import mentions_of

MIN_CHARS = 2
MAX_NAMES, MAX_PAPERS = 3, 4


class Suggestion(NamedTuple):
    label: SafeString
    url: str
    year: int | None = None
    papers: int | None = None


def suggestions(text: str) -> dict[str, list[Suggestion]]:
    """Return the suggestions from the whole catalogue under their headings."""
    if len(text) < MIN_CHARS:
        return {}
    search = Search(text, Match.FORMS)
    groups = {
        _("People"): _people(text, search.query),
        _("Venues"): _venues(text, search.query),
        _("Projects"): _projects(text, search.query),
        _("Papers"): _papers(search),
    }
    return {heading: group for heading, group in groups.items() if group}


def _people(text: str, query: Query) -> list[Suggestion]:
    found = Author.objects.public().filter(name_matches(Author, text)).order_by("-is_member", "-paper_count", "id")
    return [
        Suggestion(highlighted(str(author), query, Part.AUTHOR), author.get_absolute_url(), papers=author.paper_count)
        for author in found[:MAX_NAMES]
    ]


def _venues(text: str, query: Query) -> list[Suggestion]:
    return [
        Suggestion(highlighted(str(venue), query, Part.VENUE), venue.get_absolute_url(), papers=papers)
        for venue, papers in with_most_papers(Venue, name_matches(Venue, text), MAX_NAMES).items()
    ]


def _projects(text: str, query: Query) -> list[Suggestion]:
    found = Project.objects.public().filter(name_matches(Project, text))
    return [
        Suggestion(highlighted(project.name, query, Part.REST), project.get_absolute_url(), papers=project.paper_count)
        for project in (each.translated for each in found.order_by("-paper_count", "id")[:MAX_NAMES])
    ]


def _papers(search: Search) -> list[Suggestion]:
    """Return the best matches or, if no paper has every word, the closest papers."""
    listed = Paper.objects.listed().order_by("-sort_date", "id")
    ids = search.first(listed.filter(search.condition), MAX_PAPERS) or search.closest(listed, MAX_PAPERS)
    return [
        Suggestion(highlighted(paper.title_text, search.query, Part.TITLE), paper.url, year=paper.year)
        for paper in mentions_of(ids, MAX_PAPERS)
    ]
