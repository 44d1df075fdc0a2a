"""Following an id through merges, for the rows outside the history that point at an author or a paper.

Such a row holds a plain id and is never rewritten. No id is given out twice, and undo and a split bring an object back
under its old one, so the pointer is right after each of these and never leads to a namesake.
"""

from typing import TypeVar

from catalog.models import Alias, Author, Change, ChangeSet, Paper

Mergeable = TypeVar("Mergeable", Author, Paper)


def object_or_successor(model: type[Mergeable], id_: int | None) -> Mergeable | None:
    """Return the object with this id, or the one that it was merged into, or None if it is gone."""
    if id_ is None:
        return None
    if found := model.objects.filter(pk=id_).first():
        return found
    merges = Change.objects.filter(change_set__kind=ChangeSet.Kind.MERGE, change_set__undone_by=None)
    removal = merges.filter(model=model.__name__.lower(), object_id=id_, after__isnull=True).order_by("id").last()
    if removal is None:
        return None
    return model.objects.filter(aliases__kind=Alias.Kind.SLUG, aliases__value=removal.before["slug"]).first()
