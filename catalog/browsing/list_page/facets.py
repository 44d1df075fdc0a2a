"""Facets and chips, as plain data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

from django.db.models import Q
from django.utils.translation import gettext as _

from catalog.bibliography.record import Status
from catalog.browsing.filters.filterset import PaperFilter
from catalog.browsing.filters.table import FACETS, FILTERS, FLAGS, Parameter
from catalog.browsing.filters.values import as_parameter
from catalog.browsing.lookups import name_matches
from catalog.browsing.urls import ListUrl

from .counts import Counts

SHORT_LIST, LONG_LIST = 6, 200


@dataclass(slots=True)
class Choice:
    """A link that turns one value on or off."""

    id: str  # This lets the focus stay on it when the page is renewed.
    label: str
    url: str
    is_chosen: bool = False
    papers: int | None = None
    is_member: bool = False


@dataclass(frozen=True, slots=True)
class Facet:
    name: str
    label: str
    choices: list[Choice]
    folded: list[Choice] = field(default_factory=list)  # These stand behind "More" on the page.
    more_url: str = ""  # This leads to more values than the page holds.
    is_searchable: bool = False
    find: str = ""


class Chip(NamedTuple):
    """An active filter, with the link that removes it."""

    label: str
    value: str
    removal_url: str


def chips(paper_filter: PaperFilter, url: ListUrl) -> Iterator[Chip]:
    for name, parameter in FILTERS.items():
        for value in paper_filter.values.get(name, ()):
            if (text := as_parameter(value)) in url.params.get(name, ()):
                yield Chip(str(parameter.label), parameter.label_of(value), str(url.toggling(name, text)))


class FacetMaker:
    """The maker of a list's facets. In `options`, `more=author` lengthens a facet and `find_author=…` searches it."""

    def __init__(self, paper_filter: PaperFilter, url: ListUrl, counts: Counts, options: Mapping[str, Any]) -> None:
        self._filter, self._url, self._counts, self._options = paper_filter, url, counts, options

    def facets(self, leaving_out: str = "") -> list[Facet]:
        parameters = (parameter for name, parameter in FACETS.items() if name != leaving_out)
        facets = (self._of_objects(each) if each.model else self._of_plain_values(each) for each in parameters)
        return [facet for facet in facets if facet.choices or facet.find]

    def flags(self) -> list[Choice]:
        """Return the switches under "Only" that are on, or can make a difference in this catalogue."""
        choices = []
        for name, parameter in FLAGS.items():
            is_on = self._filter.values.get(name) == [True]
            if is_on or parameter.is_useful():
                url = self._url.without(name) if is_on else self._url.setting(name, "true")
                choices.append(Choice(f"only-{name}", str(parameter.label), str(url), is_on))
        return choices

    def _of_plain_values(self, parameter: Parameter) -> Facet:
        """Return a facet with its commonest values, of which all but the first few and the chosen ones are folded."""
        chosen = self._filter.values.get(parameter.name, [])
        counts = dict.fromkeys(chosen, 0) | self._counts.of_plain_facet(parameter.name)
        if parameter.name == "status" and not chosen and set(counts) <= {Status.PUBLISHED}:
            counts = {}
        if parameter.name == "open_access" and not chosen and True not in counts:
            counts = {}
        if parameter.name == "year":
            values = sorted(counts, key=lambda year: -(year or 0))
        else:
            values = sorted(counts, key=lambda value: (-counts[value], as_parameter(value)))
        values = list(dict.fromkeys([*values[:LONG_LIST], *chosen]))
        shown = values if len(values) <= SHORT_LIST + 2 else [*values[:SHORT_LIST], *chosen]
        return Facet(
            parameter.name,
            str(parameter.label),
            [self._choice(parameter, value, counts[value]) for value in values if value in shown],
            [self._choice(parameter, value, counts[value]) for value in values if value not in shown],
        )

    def _of_objects(self, parameter: Parameter) -> Facet:
        """Return a facet with the objects that have most papers, and those that are chosen."""
        name = parameter.name
        assert parameter.model is not None
        find = self._options.get(f"find_{name}", "").strip()
        is_long = bool(find) or self._options.get("more") == name
        limit = LONG_LIST if is_long else SHORT_LIST
        chosen = self._filter.values.get(name, [])
        # On an author's page, that author is chosen without being in the URL.
        implied = [obj for obj in chosen if obj.slug not in self._url.params.get(name, ())]
        # A further value widens the list, except a further author where joint papers are asked for.
        is_narrowing = name == "author" and self._filter.is_joint and (bool(implied) or len(chosen) > 1)
        count = partial(self._most_frequent, name, ignoring="" if is_narrowing else name)

        found = count(limit + len(implied) + 1, name_matches(parameter.model, find))
        others = [obj for obj in found if obj not in implied]
        counts = {obj: found[obj] for obj in others[:limit]}
        if missing := [obj for obj in chosen if obj not in counts and obj not in implied]:
            counts |= dict.fromkeys(missing, 0) | count(len(missing), Q(pk__in=[obj.pk for obj in missing]))
        if name == "category":
            counts = {
                each: counts[each] for each in sorted(counts, key=lambda each: (each.position is None, each.position))
            }
        has_more = len(others) > limit
        return Facet(
            name,
            _("Co-author") if implied else str(parameter.label),
            [self._choice(parameter, obj, papers) for obj, papers in counts.items()],
            more_url=f"{self._url.setting('more', name)}#facet-{name}" if has_more and not is_long else "",
            is_searchable=has_more or is_long,
            find=find,
        )

    def _most_frequent(self, name: str, limit: int, among: Q, ignoring: str) -> dict[Any, int]:
        if name == "author" and "during_membership" in self._filter.values:
            return self._counts.most_frequent_during_membership(limit, among, ignoring)
        return self._counts.most_frequent(name, limit, among, ignoring)

    def _choice(self, parameter: Parameter, value: Any, papers: int) -> Choice:
        name, text = parameter.name, as_parameter(value)
        is_chosen, is_member = text in self._url.params.get(name, ()), getattr(value, "is_member", False)
        url = str(self._url.toggling(name, text))
        return Choice(f"{name}-{quote(text)}", parameter.label_of(value), url, is_chosen, papers, is_member)
