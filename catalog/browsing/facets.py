"""Facets and chips, as plain data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from catalog.models import Author, Paper, Venue
from catalog.models.papers import PAPER_TYPES, STATUSES
from catalog.store.prepared import prepared

from .addresses import ListUrl, as_parameter
from .counting import Counts
from .filters import NARROWING, PaperFilter
from .memberships import MembershipCounts
from .ties import PaperSet, named, with_ids

SHORT_LIST, LONG_LIST = 6, 200
_FLAGS = ("refereed", "selected", "during_membership")


_any_selected = prepared(lambda: Paper.objects.public().filter(selected=True).values_list("id")[:1])
_any_dated_member = prepared(
    lambda: Author.objects.filter(is_member=True).exclude(joined=None, left=None).values_list("id")[:1]
)


@dataclass(slots=True)
class Choice:
    """A link that turns one value on or off."""

    id: str  # Lets the focus stay on it when the page is renewed.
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
    folded: list[Choice] = field(default_factory=list)  # Of a facet that has few values, the rest.
    more_url: str = ""  # Of one that may have many.
    is_searchable: bool = False
    find: str = ""


class Chip(NamedTuple):
    label: str
    value: str
    removal_url: str


def label_of(name: str, value: Any) -> str:
    if name in ("type", "status"):
        return str((PAPER_TYPES if name == "type" else STATUSES)[value])
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return _("Undated") if value is None else value.label if isinstance(value, Venue) else str(value)


def chips(chosen: PaperFilter, address: ListUrl) -> Iterator[Chip]:
    for name in NARROWING:
        for value in chosen.chosen.get(name, ()):
            if (text := as_parameter(value)) in address.params.get(name, ()):
                yield Chip(PaperFilter.label(name), label_of(name, value), str(address.toggling(name, text)))


class FacetMaker:
    """`options` may hold `more=author`, which lengthens a facet, and `find_author=…`, which searches it."""

    def __init__(self, chosen: PaperFilter, address: ListUrl, counts: Counts, options: Mapping[str, Any]) -> None:
        self._filter, self._address, self._counts, self._options = chosen, address, counts, options

    def facets(self, leaving_out: str = "") -> list[Facet]:
        names = ("year", "type", "author", "venue", "topic", "project", "status")
        made = (
            self._few(name) if name in ("year", "type", "status") else self._many(name)
            for name in names
            if name != leaving_out
        )
        return [facet for facet in made if facet.choices or facet.find]

    def flags(self) -> list[Choice]:
        """Only those that can make a difference in this catalogue."""
        useful = {"selected": _any_selected(), "during_membership": _any_dated_member()}
        choices = []
        for name in _FLAGS:
            is_on = self._filter.chosen.get(name) == [True]
            if is_on or useful.get(name, True):
                url = self._address.without(name) if is_on else self._address.setting(name, "true")
                choices.append(Choice(f"only-{name}", PaperFilter.label(name), str(url), is_on))
        return choices

    def _few(self, name: str) -> Facet:
        chosen = self._filter.chosen.get(name, [])
        counts = dict.fromkeys(chosen, 0) | self._counts.by(name)
        if name == "status" and not chosen and set(counts) <= {"published"}:
            counts = {}
        values = sorted(counts, key=lambda value: (-(value or 0),) if name == "year" else (-counts[value], value))
        shown = values if len(values) <= SHORT_LIST + 2 else values[:SHORT_LIST]
        choices = [(value in shown or value in chosen, self._choice(name, value, counts[value])) for value in values]
        return Facet(
            name,
            PaperFilter.label(name),
            [choice for is_shown, choice in choices if is_shown],
            [choice for is_shown, choice in choices if not is_shown],
        )

    def _many(self, name: str) -> Facet:
        find = self._options.get(f"find_{name}", "").strip()
        is_long = bool(find) or self._options.get("more") == name
        limit = LONG_LIST if is_long else SHORT_LIST
        chosen = self._filter.chosen.get(name, [])
        # On an author's page, that author is chosen without being in the address.
        implied = [obj for obj in chosen if obj.slug not in self._address.params.get(name, ())]
        # One author alone has no `author_match` in the address, so a second one widens the list.
        papers = self._counted(name, is_narrowing=self._filter.is_joint and (bool(implied) or len(chosen) > 1))
        found = papers.most_frequent(name, limit + len(implied) + 1, named(name, find))
        found = [pair for pair in found if pair[0] not in implied]
        counts = dict(found[:limit])
        if missing := [obj for obj in chosen if obj not in counts and obj not in implied]:
            counts |= dict.fromkeys(missing, 0) | dict(papers.most_frequent(name, len(missing), with_ids(missing)))
        has_more = len(found) > limit
        return Facet(
            name,
            _("Co-author") if implied else PaperFilter.label(name),
            [self._choice(name, obj, count) for obj, count in counts.items()],
            more_url=f"{self._address.setting('more', name)}#facet-{name}" if has_more and not is_long else "",
            is_searchable=has_more or is_long,
            find=find,
        )

    def _counted(self, name: str, *, is_narrowing: bool) -> PaperSet | MembershipCounts:
        if name == "author" and len(self._filter.chosen.get("during_membership", ())) == 1:
            return MembershipCounts(self._filter, jointly=is_narrowing)
        return self._counts.papers(ignoring="" if name == "author" and is_narrowing else name)

    def _choice(self, name: str, value: Any, count: int) -> Choice:
        text = as_parameter(value)
        is_chosen = text in self._address.params.get(name, ())
        url = str(self._address.toggling(name, text))
        return Choice(
            f"{name}-{text}", label_of(name, value), url, is_chosen, count, getattr(value, "is_member", False)
        )
