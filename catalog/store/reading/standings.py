"""Loading what the catalogue knows of papers beyond their Records, for reports and spreadsheets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import ExpressionWrapper, QuerySet
from django.db.models.fields import BooleanField
from django.urls import reverse
from msgspec.structs import replace

from catalog.bibliography.access import CLOSED, open_copy
from catalog.bibliography.identifiers import doi_url
from catalog.bibliography.record import Record, Standing
from catalog.models import Attachment, Author, Authorship, Category, Paper, Project, SiteSettings
from catalog.models.papers import IS_REFEREED, has_open_access
from catalog.store.bulk import chunks, where_in

from .records import LoadedPaper, public_papers

_BATCH = 500


def with_standings(
    loaded: Iterable[LoadedPaper], origin: str, *, everything: bool = False, translated: bool = False
) -> Iterator[LoadedPaper]:
    """Yield the papers, each with a Standing in its Record's placement. `origin` goes before a file's path."""
    members = {member.pk: str(member) for member in Author.objects.filter(is_member=True)}
    categories = _names(Category.objects.all(), translated)
    project_names = _names(Project.objects.all() if everything else Project.objects.public(), translated)
    for batch in chunks(loaded, _BATCH):
        ids = [each.id for each in batch]
        rows = {row["id"]: row for row in where_in(_papers(), "id", ids)}
        projects, people = _projects(ids, project_names), _members(ids, members)
        files, preprints = _files(ids, origin), _preprints(ids, origin)
        for paper in (each for each in batch if each.id in rows):  # One may have been deleted a moment ago.
            id_, record, row = paper.id, paper.record, rows[paper.id]
            is_open = bool(row["is_open_today"])
            copy = open_copy(record) or files.get(id_) or preprints.get(id_, "")
            standing = Standing(
                projects=tuple(projects[id_]),
                members=tuple(people[id_]),
                is_refereed=bool(row["counts_as_refereed"]),
                category=categories.get(row["filed_under_id"], ""),
                is_open=is_open if is_open or record.open_access == CLOSED else None,
                open_copy=copy or (_at_publisher(record) if is_open else ""),
            )
            assert record.placement is not None
            yield paper._replace(record=replace(record, placement=replace(record.placement, standing=standing)))


def _names(tags: Iterable[Category | Project], translated: bool) -> dict[int, str]:
    return {tag.pk: (tag.translated if translated else tag).name for tag in tags}


def _at_publisher(record: Record) -> str:
    """Return where a paper is read that is open by its status alone. A green one's copy is not at its publisher's."""
    return "" if record.open_access == "green" else doi_url(record.doi) if record.doi else record.url()


def _papers() -> "QuerySet[Paper, Any]":
    return Paper.objects.values(
        "id",
        "filed_under_id",
        counts_as_refereed=ExpressionWrapper(IS_REFEREED, BooleanField()),
        is_open_today=ExpressionWrapper(has_open_access(), BooleanField()),
    )


def _projects(ids: list[int], projects: dict[int, str]) -> dict[int, list[str]]:
    rows = Paper.projects.through.objects.order_by("project__name").values_list("paper_id", "project_id")
    names: dict[int, list[str]] = defaultdict(list)
    for paper, project in where_in(rows, "paper", ids):
        names[paper] += [projects[project]] if project in projects else []
    return names


def _members(ids: list[int], members: dict[int, str]) -> dict[int, list[str]]:
    rows = Authorship.objects.filter(author__is_member=True).order_by("role", "position")
    names = defaultdict(list)
    for paper, author in where_in(rows.values_list("paper_id", "author_id"), "paper", ids):
        names[paper].append(members.get(author, ""))
    return names


def _files(ids: list[int], origin: str) -> dict[int, str]:
    """Return the address of each paper's first public attachment."""
    rows = Attachment.objects.public().order_by("-id").values_list("paper_id", "paper__slug", "name")
    return {
        paper: origin + reverse("attachment", args=[slug, name]) for paper, slug, name in where_in(rows, "paper", ids)
    }


def _preprints(ids: list[int], origin: str) -> dict[int, str]:
    """Return the address at which each paper's preprint can be read."""
    published = dict(where_in(Paper.objects.public().values_list("id", "published_version"), "published_version", ids))
    files = _files(list(published), origin)
    preprints = public_papers(published, SiteSettings())
    return {published[each.id]: url for each in preprints if (url := open_copy(each.record) or files.get(each.id))}
