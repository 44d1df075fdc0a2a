"""Replaced names among the editors of the volume that a paper is in. Those are linked to no author."""

from django.db.models import QuerySet

from catalog.models import Authorship, Paper

from .author_index import name_columns
from .other_names import ReplacedNames
from .writing import Writer


def replace_among_volume_editors(writer: Writer, among: QuerySet[Authorship]) -> None:
    """Put the new name in the place of each replaced one."""
    replaced = ReplacedNames()
    for row in among.filter(author=None):
        if (shown := replaced.shown(row.name)) != row.name:
            writer.watch(Paper, [row.paper_id])
            Authorship.objects.filter(pk=row.pk).update(**name_columns(shown))
