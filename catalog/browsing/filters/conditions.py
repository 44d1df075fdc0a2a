"""What each filter asks of a paper."""

from collections.abc import Collection, Iterable

from django.db.models import Case, Count, F, Func, IntegerField, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Coalesce, Replace

from catalog.bibliography.dates import PartialDate
from catalog.models import Author, Authorship, Paper, Project, Topic


def any_of(conditions: Iterable[Q]) -> Q:
    return Q(*conditions, _connector=Q.OR)


def holds_or_not(condition: Q, flags: list[bool]) -> Q:
    """Return the condition for `[True]`, its opposite for `[False]`, and no condition for both."""
    if len(flags) > 1:
        return Q()
    # A plain NOT would drop the papers for which the condition comes out as NULL.
    return condition if flags[0] else Q(Case(When(condition, then=False), default=True))


def in_years(years: Collection[int | None]) -> Q:
    dated = Q(year__in=[year for year in years if year is not None])
    return dated | Q(year=None) if None in years else dated


def not_before(start: PartialDate, assumed_month: int | None = None) -> Q:
    """Return the condition that a paper is from this month or later.

    One with only a year counts for all of it, unless a month is assumed for it.
    """
    from_then = Q(sort_date__gte=max(1, start.year * 10000 + (start.month or 0) * 100))
    takes_year_only = start.month and start.year and start.month <= (assumed_month or 12)
    return from_then | Q(sort_date=start.year * 10000) if takes_year_only else from_then


def not_after(end: PartialDate, assumed_month: int | None = None) -> Q:
    until_then = Q(sort_date__range=(1, end.year * 10000 + (end.month or 12) * 100 + 31))
    return until_then if (end.month or 12) >= (assumed_month or 1) else until_then & ~Q(sort_date=end.year * 10000)


def by_authors(authors: Collection[Author], *, jointly: bool = False) -> Q:
    theirs = Authorship.objects.filter(author__in=authors).values("paper_id")
    if jointly and len(authors) > 1:
        theirs = theirs.alias(among=Count("*")).filter(among=len(authors))
    return Q(pk__in=theirs)


def on_topics(topics: Collection[Topic]) -> Q:
    return Q(pk__in=Paper.topics.through.objects.filter(topic__in=topics).values("paper_id"))


def of_projects(projects: Collection[Project]) -> Q:
    return Q(pk__in=Paper.projects.through.objects.filter(project__in=projects).values("paper_id"))


def during_membership(authors: Collection[Author]) -> Q:
    """Return the condition that one of the members among these authors, or else any member, was in the group."""
    members = [author for author in authors if author.is_member] or Author.objects.filter(is_member=True)
    return Q(pk__in=written_as_member(members).values("paper_id"))


def authorships_during_membership(chosen: Collection[Author]) -> Q:
    """Return the condition on an Authorship that its paper would be `during_membership` with its author chosen too.

    That holds if the author wrote it as a member, or one of the chosen members did. If neither the author nor anyone
    chosen is a member, any member will do.
    """
    members = [author for author in chosen if author.is_member]
    own = Q(pk__in=written_as_member(Author.objects.filter(is_member=True)))
    by_others = Q(paper__in=Paper.objects.filter(during_membership(members)))
    return own | (by_others if members else by_others & Q(author__is_member=False))


def written_as_member(members: Iterable[Author]) -> QuerySet[Authorship]:
    """Return the members' authorships of the papers that are dated within their time in the group."""
    last_day = F("paper__year") * 10000 + Coalesce("paper__month", 12) * 100 + Coalesce("paper__day", 31)
    return (
        Authorship.objects.filter(author__in=members)
        .alias(joined=_as_number("author__joined"), left=_as_number("author__left"))
        .filter(Q(author__joined=None) | Q(joined__lte=last_day))
        .filter(Q(author__left=None) | Q(left__gte=F("paper__sort_date"), paper__year__isnull=False))
    )


def _as_number(date_field: str) -> Func:
    """Return a date as YYYYMMDD, like `Paper.sort_date`. On SQLite, Django's Extract calls Python for every row."""
    return Cast(Replace(Cast(date_field, TextField()), Value("-"), output_field=TextField()), IntegerField())
