"""How many of a list's papers have each value of each facet."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q
from django.utils.functional import cached_property

from catalog.browsing.filters import conditions
from catalog.browsing.filters.filterset import PaperFilter
from catalog.browsing.filters.table import FACETS, with_facet_columns
from catalog.models import Author, Authorship, Category, Project
from catalog.store.reading.counts import most_frequent, with_most_papers

# The facets whose values stand in Paper's own table. One query counts them all.
_PLAIN = {name: facet for name, facet in FACETS.items() if not facet.model}


class Counts:
    """The counts of a filtered list. A facet is counted `ignoring` its own filter, since a second value widens it."""

    def __init__(self, paper_filter: PaperFilter) -> None:
        self._filter = paper_filter

    @cached_property
    def total(self) -> int:
        return self.by().total()

    def by(self, *names: str, ignoring: str = "") -> Counter[tuple[Any, ...]]:
        """Return the number of papers for each combination of values of these plain facets."""
        groups = self._groups
        for name in (_PLAIN.keys() - {ignoring}) & self._filter.values.keys():
            groups = [group for group in groups if group[_PLAIN[name].column] in self._filter.values[name]]
        columns = [_PLAIN[name].column for name in names]
        counts = Counter[tuple[Any, ...]]()
        for group in groups:
            counts[tuple([group[column] for column in columns])] += group["papers"]
        return counts

    def of_plain_facet(self, name: str) -> dict[Any, int]:
        return {value: count for (value,), count in self.by(name, ignoring=name).items() if value != ""}

    def most_frequent(self, name: str, limit: int, among: Q | None = None, ignoring: str = "") -> dict[Any, int]:
        """Return the authors, venues, topics or projects with most papers in the list, and their counts."""
        facet = FACETS[name]
        assert facet.model is not None
        among = facet.visible & (among or Q())
        if not self._filter.conditions.keys() - {ignoring}:
            return with_most_papers(facet.model, among, limit)
        if facet.model in (Category, Project) and not facet.model._base_manager.exists():  # Many catalogues have none.
            return {}
        return most_frequent(facet.model, among, limit, self._filter.without(ignoring), facet.column)

    def most_frequent_during_membership(self, limit: int, among: Q, ignoring: str = "") -> dict[Any, int]:
        """Return the counts of the author facet under `during_membership`, whose meaning changes with the author."""
        chosen = [] if ignoring else self._filter.values.get("author", [])
        condition = conditions.authorships_during_membership(chosen)
        authorships = Authorship.objects.filter(
            conditions.holds_or_not(condition, self._filter.values["during_membership"]),
            paper__in=self._filter.without("during_membership", ignoring),
        )
        return most_frequent(Author, among, limit, authorships, "author")

    @cached_property
    def _groups(self) -> list[dict[str, Any]]:
        """Return each combination of the plain facets' values that papers have, with their number."""
        # Access is counted within a group. To group by it as well, the database would have to sort all the papers.
        is_open = FACETS["open_access"].column
        columns = [facet.column for facet in _PLAIN.values() if facet.column != is_open]
        groups = with_facet_columns(self._filter.without(*_PLAIN)).values(*columns)
        return [
            group | {is_open: value, "papers": papers}
            for group in groups.annotate(total=Count("*"), open=Count("id", filter=Q(**{is_open: True})))
            for value, papers in ((True, group["open"]), (False, group["total"] - group["open"]))
            if papers
        ]
