"""A filtered list of papers, with all that a page shows around it. Each part is worked out when it is asked for."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext as _

from catalog.models import Author, Authorship, Paper, Venue
from catalog.store import search
from catalog.store.prepared import IDS, prepared
from catalog.store.shortlists import short_list_limit

from .addresses import ListUrl, as_parameter
from .charts import YearChart, histogram
from .counting import Counts
from .entries import Entry, EntryMaker
from .facets import Chip, Choice, Facet, FacetMaker, chips
from .filters import GROUPS, NARROWING, SORTS, PaperFilter
from .paging import Paging

PAGE_SIZE = 20
EARLY_ROWS = 10 * PAGE_SIZE  # Of a long list of matches, these are found without rating all the others.
MAX_WAYS_OUT = 6


_edited_by = prepared(
    lambda: Authorship.objects.filter(author__in=IDS, role=Authorship.Role.EDITOR).values_list("paper_id")
)


class Menu(NamedTuple):
    current: str
    choices: list[Choice]


class Listing:
    """On an author's or a venue's page, that `subject` is a filter which the address does not spell out."""

    def __init__(self, params: QueryDict, path: str, subject: Author | Venue | None = None) -> None:
        self._params, self._path, self.subject = params, path, subject
        asked = params.copy()
        if isinstance(subject, Author):
            asked.setlist("author", [subject.slug, *params.getlist("author")])
            asked["author_match"] = "all"
        elif subject:
            asked["venue"] = subject.slug
        self.filter = PaperFilter(asked, Paper.objects.listed(), subject=subject)
        self.counts = Counts(self.filter)

    @cached_property
    def full_url(self) -> ListUrl:
        """With every filter spelled out, for exports, the feed and the embed."""
        params = {name: tuple(map(as_parameter, values)) for name, values in self.filter.chosen.items()}
        address = ListUrl(self._path, params)
        return address if len(params.get("author", ())) > 1 else address.without("author_match")

    @cached_property
    def address(self) -> ListUrl:
        """Without the page number, and without any value that is bad."""
        if isinstance(self.subject, Author):
            return self.full_url.setting("author", *self.full_url.params.get("author", ())[1:]).without("author_match")
        return self.full_url.without("venue") if self.subject else self.full_url

    @property
    def kept_by_search(self) -> list[tuple[str, str]]:
        return list(self.address.without("q").pairs)

    @property
    def kept_by_period(self) -> list[tuple[str, str]]:
        return list(self.address.without("from", "to").pairs)

    @property
    def period(self) -> Mapping[str, str]:
        return {name: values[0] for name in ("from", "to") if (values := self.address.params.get(name))}

    @property
    def cleared_url(self) -> str:
        return str(self.address.without(*NARROWING, "author_match"))

    @cached_property
    def total(self) -> int:
        return self.counts.total

    @cached_property
    def paging(self) -> Paging:
        return Paging.asked(self.address, self._params.get("page", ""), self.total - len(self._edited_ids), PAGE_SIZE)

    @cached_property
    def entries(self) -> list[Entry]:
        return list(self.entry_maker(self.filter.grouping).entries(self._ids_on_page())) if self.total else []

    def _ids_on_page(self) -> Iterable[int]:
        rows = self.paging.rows
        if self.filter.is_ranked and rows.stop <= EARLY_ROWS and not self.subject and self.total > short_list_limit():
            return self.filter.best_matches(rows.stop)[rows]
        papers = self.filter.qs.exclude(pk__in=self._edited_ids) if self._edited_ids else self.filter.qs
        ids: Iterable[int] = papers.values_list("id", flat=True)[rows]
        return ids

    @cached_property
    def edited_volumes(self) -> list[Entry]:
        """An author's page shows these apart, after its first page of papers."""
        return list(self.entry_maker("none").entries(self._edited_ids)) if self.paging.number == 1 else []

    @cached_property
    def _edited_ids(self) -> list[int]:
        if not isinstance(self.subject, Author):
            return []
        edited = [row[0] for row in _edited_by([self.subject.pk])]
        return edited and list(self.filter.qs.filter(pk__in=edited).values_list("id", flat=True))

    def entry_maker(self, grouping: str, origin: str = "") -> EntryMaker:
        return EntryMaker(grouping, self.filter.search_text, self.filter.chosen.get("author", ()), origin)

    @cached_property
    def _facet_maker(self) -> FacetMaker:
        return FacetMaker(self.filter, self.address, self.counts, self._params)

    @cached_property
    def facets(self) -> list[Facet]:
        if self.filter.problems:
            return []
        return self._facet_maker.facets(leaving_out="venue" if isinstance(self.subject, Venue) else "")

    @cached_property
    def flags(self) -> list[Choice]:
        return self._facet_maker.flags()

    @cached_property
    def chips(self) -> list[Chip]:
        return list(chips(self.filter, self.address))

    @property
    def joint_choices(self) -> list[Choice]:
        """Where several authors are chosen: between the papers of any of them, and those of all."""
        if isinstance(self.subject, Author) or len(self.address.params.get("author", ())) < 2:
            return []
        url = self.address.setting("author_match", *([] if self.filter.is_joint else ["all"]))
        return [Choice("only-joint", _("Joint papers only"), str(url), self.filter.is_joint)]

    @cached_property
    def histogram(self) -> YearChart | None:
        return histogram(self.counts.by("year"), self.address)

    @property
    def menus(self) -> list[Menu]:
        sorts = {value: label for value, label in SORTS.items() if value != "relevance" or self.filter.search_text}
        return [self._menu("sort", sorts, self.filter.sorting), self._menu("group", GROUPS, self.filter.grouping)]

    def _menu(self, name: str, labels: Mapping[str, object], current: str) -> Menu:
        choices = [
            Choice(f"{name}-{value}", str(label), str(self.address.setting(name, value)), value == current)
            for value, label in labels.items()
        ]
        return Menu(str(labels[current]), choices)

    @cached_property
    def respelling(self) -> Choice | None:
        """For a search that found nothing."""
        text = self.filter.search_text and search.respelled(self.filter.without("q"), self.filter.search_text)
        return Choice("respelling", text, str(self.address.setting("q", text))) if text else None

    @cached_property
    def ways_out(self) -> list[Choice]:
        """For a list that is empty: each filter without which it would not be."""
        ways = []
        for name in [name for name in NARROWING if self.address.params.get(name)][:MAX_WAYS_OUT]:
            wider = self.address.without(name)
            if count := Listing(QueryDict(wider.query[1:]), self._path, self.subject).total:
                label = PaperFilter.label(name)
                values = ", ".join(chip.value for chip in self.chips if chip.label == label)
                ways.append(Choice(f"drop-{name}", f"{label}: {values}", str(wider), papers=count))
        return ways

    @property
    def description(self) -> str:
        """The filters in words, for a title."""
        parts = [f"{chip.label}: {chip.value}" for chip in self.chips]
        return " · ".join([str(self.subject), *parts] if self.subject else parts)
