"""What follows from a paper's values and is stored for lists: whether it is open or a poster, and its category."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q

from catalog.bibliography.access import CLOSED, OPEN_STATUSES, PAYWALLED_PATTERN
from catalog.bibliography.folding import folded_words
from catalog.bibliography.links import LinkKind
from catalog.bibliography.record import PaperType
from catalog.bibliography.refereeing import is_poster
from catalog.models import Category, Paper, PaperLink

from .bulk import selections, where_in

_FREE_PDFS = PaperLink.objects.filter(paper=OuterRef("pk"), kind=LinkKind.PDF).exclude(url__regex=PAYWALLED_PATTERN)
# The same rule as `access.is_open`, for queries.
_SHOWS_OPEN = (
    Q(open_access__in=OPEN_STATUSES)
    | ~Q(open_url="")
    | ~Q(arxiv="")
    | (Q(type=PaperType.PREPRINT) & ~Q(doi=""))
    | (~Q(open_access=CLOSED) & (Q(licence__startswith="CC") | Q(Exists(_FREE_PDFS))))
)


class _Described(NamedTuple):
    """The columns that say what kind of work a paper is."""

    id: int
    type: str
    title_text: str
    genre: str
    note: str
    howpublished: str
    container: str
    venue__kind: str | None
    category_id: int | None
    filed_under_id: int | None
    is_poster: bool

    @property
    def descriptions(self) -> tuple[str, ...]:
        return self.genre, self.note, self.howpublished, self.container


def refresh_traits(papers: Collection[int]) -> None:
    _refresh_openness(papers)
    _refresh_kinds(papers)


def refresh_all_traits() -> None:
    refresh_traits(list(Paper.objects.values_list("id", flat=True)))


def _refresh_openness(papers: Collection[int]) -> None:
    open_preprints = Paper.objects.public().filter(_SHOWS_OPEN, published_version__isnull=False)
    is_open = _SHOWS_OPEN | Q(pk__in=open_preprints.values("published_version"))
    for selection in selections("id", papers):
        Paper.objects.filter(selection).exclude(Q(is_open=is_open)).update(is_open=is_open)


def _refresh_kinds(papers: Collection[int]) -> None:
    with_rules = [category for category in Category.objects.in_order() if category.has_rule]
    # A rule that says more comes first, so that "Workshop papers" is not emptied by "Conference papers" above it.
    with_rules.sort(key=lambda category: (not category.rule_words, not category.rule_venue_kind))
    rows = Paper.objects.all() if with_rules else Paper.objects.filter(_may_change_without_rules())
    changed: dict[tuple[bool, int | None], list[int]] = defaultdict(list)
    for paper in map(_Described._make, where_in(rows.values_list(*_Described._fields), "id", papers)):
        poster = is_poster(paper.title_text, *paper.descriptions)
        fitting = (category.pk for category in with_rules if _fits(category, paper, poster))
        category = paper.category_id or next(fitting, None)
        if (poster, category) != (paper.is_poster, paper.filed_under_id):
            changed[poster, category].append(paper.id)
    for (poster, category), ids in changed.items():
        for selection in selections("id", ids):
            Paper.objects.filter(selection).update(is_poster=poster, filed_under=category)


def _may_change_without_rules() -> Q:
    """Return a condition that spares a large import from reading back all that it wrote."""
    texts = ("title_text", "genre", "note", "howpublished", "container")
    conditions: dict[str, Any] = {f"{name}__icontains": "poster" for name in texts}
    return Q(**conditions, is_poster=True, category__isnull=False, filed_under__isnull=False, _connector=Q.OR)


def _fits(category: Category, paper: _Described, poster: bool) -> bool:
    """Tell whether a paper meets each part of a category's rule that is filled in."""
    if category.rule_types and paper.type not in category.rule_types:
        return False
    if category.rule_venue_kind and paper.venue__kind != category.rule_venue_kind:
        return False
    if not category.rule_words:
        return True
    text = _spaced(" ".join([*paper.descriptions, "poster" if poster else ""]))
    phrases = {phrase.strip() for phrase in category.rule_words.split(",") if folded_words(phrase)}
    barred = {phrase for phrase in phrases if phrase.startswith("-")}
    # A star lets the last word go on, so that "bachelor*" finds "Bachelorarbeit".
    found = {each for each in phrases if (_spaced(each).rstrip() if each.endswith("*") else _spaced(each)) in text}
    asks_for_none = bool(barred) and barred == phrases
    return found.isdisjoint(barred) and (bool(found) or asks_for_none)


def _spaced(text: str) -> str:
    return f" {' '.join(folded_words(text))} "
