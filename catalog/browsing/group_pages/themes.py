"""Projects and topics as cards, for their indexes and the overview."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import F, Max, Min, Q

from catalog.models import Author, Authorship, Paper, Project, Topic
from catalog.store.bulk import where_in
from catalog.store.reading.counts import most_frequent

Theme = Project | Topic

MAX_PEOPLE = 12
NO_TYPING_SLIP = Q(year__gte=1900)  # A year such as 199 must not be where a period starts.


class ThemeCard(NamedTuple):
    theme: Theme
    first_year: int | None  # A project's own period, or else that of the papers.
    last_year: int | None
    recent_title: str


def cards_of(themes: Iterable[Theme]) -> list[ThemeCard]:
    themes = list(themes)
    years: dict[Theme, tuple[int | None, int | None]] = {}
    titles: dict[Theme, list[str]] = defaultdict(list)
    for model, column in ((Project, "projects"), (Topic, "topics")):
        by_id = {theme.pk: theme for theme in themes if isinstance(theme, model)}
        papers = Paper.objects.listed().annotate(theme=F(column))
        spans = papers.values_list("theme").annotate(first=Min("year", filter=NO_TYPING_SLIP), last=Max("year"))
        years |= {by_id[id_]: (first, last) for id_, first, last in where_in(spans, "theme", by_id)}
        newest_first = papers.order_by("-sort_date", "id").values_list("theme", "title_text")
        for id_, title in where_in(newest_first, "theme", by_id):
            titles[by_id[id_]].append(title)
    for project in (theme for theme in themes if isinstance(theme, Project) and (theme.first_year or theme.last_year)):
        years[project] = project.first_year, project.last_year
    cards, shown = [], set[str]()
    for theme in themes:  # One paper may be the newest of several themes, and is named only once.
        shown.add(title := next((title for title in titles[theme] if title not in shown), ""))
        cards.append(ThemeCard(theme.translated, *years.get(theme, (None, None)), title))
    return cards


def people_of(theme: Theme) -> list[Author]:
    """Return the members who wrote most of a project's or topic's papers, or if there are none, any authors."""
    authorships = Authorship.objects.filter(paper__in=theme.papers.listed())
    members = most_frequent(Author, Q(is_member=True), MAX_PEOPLE, authorships, "author")
    return list(members or most_frequent(Author, Q(), MAX_PEOPLE // 2, authorships, "author"))
