"""A filtered list of papers, with all that a page shows around it. Each part is worked out when it is asked for."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from catalog.browsing.display.charts import YearChart, histogram
from catalog.browsing.filters.filterset import PaperFilter
from catalog.browsing.filters.table import FILTERS, GROUPS, MATCHES, PARAMETERS, SORTS, assumed_month
from catalog.browsing.filters.values import as_parameter
from catalog.browsing.paging import Paging
from catalog.browsing.urls import ListUrl
from catalog.models import Author, Authorship, Paper, Project, Topic, Venue
from catalog.store import search
from catalog.store.search import Match

from .closest import FEW_PAPERS, closest_items
from .counts import Counts
from .facets import Chip, Choice, Facet, FacetMaker, chips
from .items import ItemMaker, ListItem

PAGE_SIZE = 20
EARLY_ROWS = 10 * PAGE_SIZE  # Of a long list of matches, these are found without rating all the others.
MAX_WAYS_OUT = 6
FEED_PAPERS = 50

Subject = Author | Venue | Project | Topic


class Menu(NamedTuple):
    parameter: str
    current: str
    choices: list[Choice]


class Listing:
    """A list page. On the page of an author, venue, project or topic, that `subject` is a filter outside the URL."""

    def __init__(
        self, params: QueryDict, path: str, subject: Subject | None = None, default_match: Match = Match.FORMS
    ) -> None:
        self._params, self._path, self.subject = params, path, subject
        self._subject_filter = str(subject._meta.model_name) if subject else ""
        asked = params.copy()
        if isinstance(subject, Author):
            asked.setlist("author", [subject.slug, *params.getlist("author")])
            asked["author_match"] = "all"
        elif subject:
            asked[self._subject_filter] = subject.slug
        self.filter = PaperFilter(asked, Paper.objects.listed(), default_match)
        self.counts = Counts(self.filter)

    @cached_property
    def full_url(self) -> ListUrl:
        """Return the URL with every filter spelled out, the page's subject too."""
        params = {name: tuple(map(as_parameter, values)) for name, values in self.filter.values.items()}
        url = ListUrl(self._path, params)
        return url if len(params.get("author", ())) > 1 else url.without("author_match")

    @cached_property
    def export_url(self) -> ListUrl:
        """Return the URL for exports, the feed and the embed, which match words only as typed unless it says so."""
        return self.full_url.setting("match", self.filter.search.match) if self.filter.search_text else self.full_url

    @property
    def feed_query(self) -> str:
        """Return the query string of the list's feed. A feed reader asks again and again, and needs only the start."""
        return self.export_url.setting("limit", str(FEED_PAPERS)).query

    @cached_property
    def url(self) -> ListUrl:
        """Return the page's own URL, without the page number and without any bad value."""
        if isinstance(self.subject, Author):
            return self.full_url.setting("author", *self.full_url.params.get("author", ())[1:]).without("author_match")
        return self.full_url.without(self._subject_filter)

    @property
    def subject_query(self) -> str:
        return f"{self._subject_filter}={self.subject.slug}" if self.subject else ""

    @property
    def kept_by_search(self) -> list[tuple[str, str]]:
        return list(self.url.without("q").pairs)

    @property
    def kept_by_period(self) -> list[tuple[str, str]]:
        return list(self.url.without("from", "to").pairs)

    @property
    def period(self) -> Mapping[str, str]:
        return {name: values[0] for name in ("from", "to") if (values := self.url.params.get(name))}

    @property
    def cleared_url(self) -> str:
        return str(self.url.without(*FILTERS, "author_match", "match", "year_only"))

    @cached_property
    def total(self) -> int:
        return self.counts.total

    @cached_property
    def paging(self) -> Paging:
        return Paging(self.url, self._params.get("page", ""), self.total - len(self._edited_ids), PAGE_SIZE)

    @property
    def items(self) -> list[ListItem]:
        return [item for item in self._all_items if item.id not in self._edited_ids]

    @property
    def edited_volumes(self) -> list[ListItem]:
        """Return the volumes that an author edited, which stand apart after the first page of papers."""
        return [replace(item, heading="") for item in self._all_items if item.id in self._edited_ids]

    @property
    def edited_volumes_url(self) -> str:
        return f"{self.url}#edited" if self._edited_ids else ""

    @cached_property
    def closest(self) -> list[ListItem]:
        """Return the papers that come closest to a search which few or none match, or else to its better spelling."""
        if not self.filter.search_text or self.total >= FEW_PAPERS or not self.paging.is_first:
            return []
        found_ids = [item.id for item in self._all_items]
        items = closest_items(self.filter, found_ids, self.filter.search_text)
        if not items and not self.total and self.respelling:
            return closest_items(self.filter, found_ids, self.respelling.label)
        return items

    @cached_property
    def _all_items(self) -> list[ListItem]:
        ids = [*self._ids_on_page(), *(self._edited_ids if self.paging.is_first else ())] if self.total else []
        return list(self.item_maker(self.filter.grouping).items(ids))

    def _ids_on_page(self) -> Iterable[int]:
        rows = self.paging.rows
        is_long = self.total > search.FEW_MATCHES
        if self.filter.is_ranked and rows.stop <= EARLY_ROWS and is_long and not self.subject:
            return self.filter.best_matches(rows.stop)[rows]
        papers = self.filter.qs.exclude(pk__in=self._edited_ids) if self._edited_ids else self.filter.qs
        ids: Iterable[int] = papers.values_list("id", flat=True)[rows]
        return ids

    @cached_property
    def _edited_ids(self) -> list[int]:
        if not isinstance(self.subject, Author):
            return []
        edited = list(self.subject.authorships.filter(role=Authorship.Role.EDITOR).values_list("paper", flat=True))
        return edited and list(self.filter.qs.filter(pk__in=edited).values_list("id", flat=True))

    def item_maker(self, grouping: str, origin: str = "") -> ItemMaker:
        return ItemMaker(grouping, self.filter.search.query, self.filter.values.get("author", ()), origin)

    @cached_property
    def _facet_maker(self) -> FacetMaker:
        return FacetMaker(self.filter, self.url, self.counts, self._params)

    @cached_property
    def facets(self) -> list[Facet]:
        if self.filter.problems:
            return []
        return self._facet_maker.facets(leaving_out="" if isinstance(self.subject, Author) else self._subject_filter)

    @cached_property
    def flags(self) -> list[Choice]:
        return self._facet_maker.flags()

    @cached_property
    def chips(self) -> list[Chip]:
        active = list(chips(self.filter, self.url))
        if self.filter.search_text and "match" in self.url.params:
            active.append(Chip(_("Match"), str(MATCHES[self.filter.search.match]), str(self.url.without("match"))))
        if self.period and assumed_month(self.filter.values):
            rule = PARAMETERS["year_only"]
            active.append(Chip(str(rule.label), rule.label_of("july"), str(self.url.without("year_only"))))
        return active

    @property
    def joint_choices(self) -> list[Choice]:
        """Return the switch between the papers of any chosen author and their joint ones, if several are chosen."""
        if isinstance(self.subject, Author) or len(self.url.params.get("author", ())) < 2:
            return []
        url = self.url.setting("author_match", *([] if self.filter.is_joint else ["all"]))
        return [Choice("only-joint", _("Joint papers only"), str(url), self.filter.is_joint)]

    @cached_property
    def histogram(self) -> YearChart | None:
        return histogram(self.counts.of_plain_facet("year"), self.url)

    @property
    def menus(self) -> list[Menu]:
        sorts = {value: label for value, label in SORTS.items() if value != "relevance" or self.filter.search_text}
        return [self._menu("sort", sorts, self.filter.sorting), self._menu("group", GROUPS, self.filter.grouping)]

    @property
    def ranking_url(self) -> str:
        """Return the URL of all the papers that have some of the words, unless that is this list."""
        return "" if self.filter.search.match == Match.BEST else str(self.url.setting("match", Match.BEST))

    def _menu(self, name: str, labels: Mapping[str, object], current: str) -> Menu:
        choices = [
            Choice(f"{name}-{value}", str(label), str(self.url.setting(name, value)), value == current)
            for value, label in labels.items()
        ]
        return Menu(name, str(labels[current]), choices)

    @cached_property
    def respelling(self) -> Choice | None:
        """Return a link to a better spelling of a search that found nothing, if there is one."""
        text = self.filter.search_text and search.respelled(self.filter.without("q"), self.filter.search_text)
        return Choice("respelling", text, str(self.url.setting("q", text))) if text else None

    @cached_property
    def ways_out(self) -> list[Choice]:
        """Return, for an empty list, a link that drops each filter without which it would have papers."""
        ways = []
        names = [name for name in FILTERS if self.url.params.get(name) and not (name == "q" and self.closest)]
        for name in names[:MAX_WAYS_OUT]:
            wider = self.url.without(name)
            if count := Listing(QueryDict(wider.query[1:]), self._path, self.subject).total:
                label = str(FILTERS[name].label)
                values = ", ".join(chip.value for chip in self.chips if chip.label == label)
                ways.append(Choice(f"drop-{name}", f"{label}: {values}", str(wider), papers=count))
        return ways

    @property
    def description(self) -> str:
        """Return the filters in words, for a title."""
        parts = [f"{chip.label}: {chip.value}" for chip in self.chips]
        subject = self.subject.translated if isinstance(self.subject, Project | Topic) else self.subject
        return " · ".join([str(subject), *parts] if subject else parts)
