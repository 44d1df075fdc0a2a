"""Which records there are: the datestamp and the sets of each, and whether it is deleted."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, time
from typing import Any, NamedTuple

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Concat, Greatest
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.browsing.lookups import by_slug
from catalog.models import Alias, Attachment, Datestamp, Paper, Project
from catalog.models.papers import PAPER_TYPES
from catalog.store.datestamps import set_specs

from .arguments import Selection


class Header(NamedTuple):
    paper_id: int
    changed_at: datetime
    sets: list[str]
    is_deleted: bool


def all_sets() -> dict[str, str]:
    """Return the name of each set, by its setSpec. The set `type` holds every `type:…`, and `project` likewise."""
    sets = {"type": _("Types")} | {f"type:{name}": str(label) for name, label in PAPER_TYPES.items()}
    projects = {f"project:{project.slug}": project.name for project in Project.objects.public().order_by("slug")}
    return sets | {"project": _("Projects")} | projects if projects else sets


def selected(selection: Selection) -> QuerySet[Any]:
    """Return the datestamps that are still to be sent for a selection, in the order of their papers' ids."""
    rows = Datestamp.objects.filter(pk__gt=selection.after).annotate(shown_at=_with_ended_embargoes()).order_by("id")
    if selection.start:
        rows = rows.filter(shown_at__gte=selection.start)
    if selection.end:
        rows = rows.filter(shown_at__lte=selection.end)
    if selection.set_spec not in ("", "type"):
        spaced = Concat("last_sets", Value(" "), output_field=TextField())
        rows = rows.alias(spaced_sets=spaced).filter(_in_set(selection.set_spec))
    return rows


def _with_ended_embargoes() -> Case:
    """Return the datestamp as an expression. A record gains a PDF's address when its embargo ends, without a write."""
    papers_by_day = defaultdict(list)
    for day, paper in Attachment.objects.public().exclude(embargo_until=None).values_list("embargo_until", "paper"):
        if day and day.year > 1:  # The calendar's first day may have no midnight in UTC.
            papers_by_day[day].append(paper)
    cases = [
        When(pk__in=papers, then=Greatest("changed_at", Value(timezone.make_aware(datetime.combine(day, time.min)))))
        for day, papers in sorted(papers_by_day.items(), reverse=True)
    ]
    return Case(*cases, default=F("changed_at"))


def _in_set(set_spec: str) -> Q:
    """Return the condition that a public paper is in a set, or that a withdrawn one was."""
    kind, _colon, name = set_spec.partition(":")
    if kind == "type":
        papers, specs = Q(type=name), [set_spec]
    elif kind == "project":
        public = Project.objects.public()
        projects = public.filter(pk__in=[each.pk for each in by_slug(public, [name]).values()]) if name else public
        earlier = projects.filter(aliases__kind=Alias.Kind.SLUG).values_list("aliases__value", flat=True)
        papers = Q(projects__in=projects)
        specs = [f"project:{slug}" for slug in (*projects.values_list("slug", flat=True), *earlier)]
    else:
        return Q(pk__in=())
    is_in = Q(Exists(Paper.objects.public().filter(papers, pk=OuterRef("pk"))))
    return Q(is_in, *(Q(spaced_sets__contains=f"{spec} ") for spec in specs), _connector=Q.OR)


def headers_of(rows: Iterable[Any]) -> list[Header]:
    """Return the headers for some of the rows that `selected` gives."""
    rows = list(rows)
    types = dict(Paper.objects.public().filter(pk__in=[row.pk for row in rows]).values_list("id", "type"))
    projects = defaultdict(list)
    for paper, slug in Project.objects.public().filter(papers__in=list(types)).values_list("papers", "slug"):
        projects[paper].append(slug)
    present_specs = _present_specs({spec for row in rows for spec in row.last_sets.split()})
    headers = []
    for row in rows:
        if row.pk in types:
            sets = set_specs(types[row.pk], projects[row.pk])
        else:
            sets = list(dict.fromkeys(present_specs[spec] for spec in row.last_sets.split() if spec in present_specs))
        headers.append(Header(row.pk, row.shown_at, sets, is_deleted=row.pk not in types))
    return headers


def _present_specs(specs: set[str]) -> dict[str, str]:
    """Return what each of these sets is called now. A project may have been merged since, or be hidden and so none."""
    slugs = [spec.removeprefix("project:") for spec in specs if spec.startswith("project:")]
    projects = by_slug(Project.objects.public(), slugs)
    types = {spec: spec for spec in specs if spec.startswith("type:")}
    return types | {f"project:{slug}": f"project:{project.slug}" for slug, project in projects.items()}
