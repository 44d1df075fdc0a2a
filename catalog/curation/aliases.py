"""Keeping old names and URLs working after a merge or a renaming."""

from django.db.models import Model

from catalog.models import Alias
from catalog.store.snapshots import PARTS


def add_alias(owner: Model, kind: str, value: str, label: str = "") -> None:
    if value:
        aliases = PARTS[type(owner)]["aliases"].model._base_manager
        aliases.get_or_create(owner=owner, kind=kind, value=value, defaults={"label": label})


def inherit_aliases(heir: Model, merged: Model) -> None:
    """Move the aliases and slug of `merged`, which is about to be deleted, to `heir`. The writer must watch both."""
    rows = PARTS[type(heir)]["aliases"].model._base_manager.filter(owner=merged)
    inherited = [*rows.values_list("kind", "value", "label"), (Alias.Kind.SLUG, merged.slug, "")]  # type: ignore[attr-defined]
    rows.delete()
    for kind, value, label in inherited:
        add_alias(heir, kind, value, label)


def fill_gaps(heir: Model, merged: Model, *names: str) -> None:
    for name in names:
        if not getattr(heir, name):
            setattr(heir, name, getattr(merged, name))
