"""Keeping the datestamps by which harvesters ask for what has changed, or has been withdrawn."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.db import connection
from django.utils import timezone

from catalog.models import Datestamp, Paper, Project

from .bulk import CHUNK, selections, where_in
from .snapshots import State


def set_specs(paper_type: str, project_slugs: Iterable[str]) -> list[str]:
    """Return the names of the sets that a paper is in."""
    return [f"type:{paper_type}", *(f"project:{slug}" for slug in sorted(project_slugs))]


def stamp(papers: Iterable[int]) -> None:
    """Note that the public ones of these papers have changed now. One statement does it for thousands."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        for selection in selections("id", papers):
            public, parameters = Paper.objects.public().filter(selection).values("id").query.sql_with_params()
            cursor.execute(
                # Without a WHERE, SQLite would take the ON for a join's.
                f"INSERT INTO catalog_datestamp (id, changed_at, last_sets) SELECT id, %s, '' FROM ({public}) AS paper "
                "WHERE true ON CONFLICT (id) DO UPDATE SET changed_at = excluded.changed_at, last_sets = ''",
                [now, *parameters],
            )


def stamp_withdrawn(before: dict[int, State]) -> None:
    """Note which papers have just been hidden or deleted. `before` has the earlier state of all that may have been."""
    were_public = {id_ for id_, state in before.items() if not state["is_hidden"]}
    gone = were_public.difference(where_in(Paper.objects.public().values_list("id", flat=True), "id", were_public))
    if not gone:
        return
    slugs, now = dict(Project.objects.values_list("id", "slug")), timezone.now()
    withdrawn = []
    for id_ in gone:
        projects = [slugs[row["project_id"]] for row in before[id_]["projects"] if row["project_id"] in slugs]
        withdrawn.append(Datestamp(id_, now, " ".join(set_specs(before[id_]["type"], projects))))
    _save(withdrawn)


@contextmanager
def across_restore() -> Iterator[None]:
    """Keep harvesters in step while the block replaces every table, and stamps the papers that are then public.

    What they may have taken since the backup was made is not in it, and so counts as withdrawn now.
    """
    last_sets = dict(Datestamp.objects.values_list("id", "last_sets"))
    projects: dict[int, list[str]] = {}
    for paper, slug in Paper.projects.through.objects.values_list("paper_id", "project__slug"):
        projects.setdefault(paper, []).append(slug)
    for id_, paper_type in Paper.objects.public().values_list("id", "type"):
        last_sets[id_] = " ".join(set_specs(paper_type, projects.get(id_, ())))
    yield
    public, now = set(Paper.objects.public().values_list("id", flat=True)), timezone.now()
    _save([Datestamp(id_, now, sets) for id_, sets in last_sets.items() if id_ not in public])
    Datestamp.objects.update(changed_at=now)  # On a new machine, nothing tells what harvesters have seen.


def _save(datestamps: Collection[Datestamp]) -> None:
    Datestamp.objects.bulk_create(
        datestamps, CHUNK, update_conflicts=True, unique_fields=["id"], update_fields=["changed_at", "last_sets"]
    )
