"""Describes the history's Changes in words that an editor knows."""

from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import Q, QuerySet

from catalog.bibliography.names import Name
from catalog.bibliography.wording import field_label, value_text
from catalog.models import Author, Category, Change, ChangeSet, Paper, Project, SavedReport, SiteSettings, Topic, Venue
from catalog.store.author_index import NAME_PARTS
from catalog.store.bulk import columns
from catalog.store.snapshots import PARTS

_BOOKKEEPING = {
    "origins", "received", "title", "title_key", "name_key", "family_key", "sort_name", "is_curated", "crossref",
    "container_is_derived", "possible_duplicate_id", "rules", "record", "awaited_papers",
}  # fmt: skip
_LABELS = {"title_text": "Title", "authorships": "Authors", "aliases": "Other names"}
_FOREIGN_KEYS = {
    "venue_id": Venue, "parent_id": Venue, "published_version_id": Paper, "topic_id": Topic, "project_id": Project,
    "author_id": Author, "category_id": Category,
}  # fmt: skip


class ChangedField(NamedTuple):
    label: str
    old: str
    new: str


def visible_changes(change_set: ChangeSet) -> QuerySet[Change]:
    """Return the changes worth showing: deletions, and those that have `changed_fields`."""
    is_visible = Q(pk__in=())
    for model in (Paper, Author, Venue, Topic, Project, Category, SavedReport, SiteSettings):
        names = {field.attname for field in columns(model)}.union(PARTS.get(model, ())) - _BOOKKEEPING
        has_visible_change = Q(after__isnull=True) | Q(before__has_any_keys=sorted(names))
        is_visible |= Q(model=model._meta.model_name) & has_visible_change
    return change_set.changes.filter(is_visible).order_by("id")


def changed_fields(change: Change) -> list[ChangedField]:
    if change.after is None:
        return []
    fields = []
    for name, before in change.before.items():
        after = change.after[name]
        if name == "authorships" and _text(name, before) == _text(name, after):
            # The printed names are the same, so show which authors they are linked to, or else their marks.
            moved = [(old, new) for old, new in zip(before, after, strict=True) if old["author_id"] != new["author_id"]]
            fields += [
                ChangedField("Person", *(_text("author_id", row["author_id"]) for row in pair)) for pair in moved
            ] or [ChangedField("Authors", _names_with_marks(before), _names_with_marks(after))]
        elif name not in _BOOKKEEPING:
            label = _LABELS.get(name) or field_label(name.removeprefix("is_").removesuffix("_id"))
            fields.append(ChangedField(label, _text(name, before)[:1000], _text(name, after)[:1000]))
    return fields


def _names_with_marks(authorships: list[dict[str, Any]]) -> str:
    """Return the names with their role, and whether each is inferred or an equal contributor."""
    marks = {"equal_contribution": "*", "is_inferred": " (inferred)"}
    return ", ".join(
        _text("authorships", [row])
        + "".join(mark for name, mark in marks.items() if row[name])
        + (" (ed.)" if row["role"] == "editor" else "")
        for row in authorships
    )


def _text(name: str, value: Any) -> str:
    if name in _FOREIGN_KEYS and value:
        return str(_FOREIGN_KEYS[name]._base_manager.filter(pk=value).first() or "(since removed)")
    if name in ("authorships", "credits"):
        return ", ".join(str(Name(*(row[part] for part in NAME_PARTS))) for row in value)
    if name == "translations":
        return "; ".join(f"{field} ({code}): {text}" for code, texts in value.items() for field, text in texts.items())
    if name in ("topics", "projects"):
        return "; ".join(_text(column, id_) for row in value for column, id_ in row.items())
    if name in ("links", "attachments", "aliases"):
        return "; ".join(row.get("url") or _file_text(row) or row["label"] or row["value"] for row in value)
    return value_text(value)


def _file_text(row: dict[str, Any]) -> str:
    if "file" not in row:
        return ""
    embargo = row["embargo_until"] and f"public from {row['embargo_until']}"
    details = (row["file"].rpartition("/")[2], row["label"], row["is_hidden"] and "hidden", embargo)
    return f"{row['name']} ({', '.join(filter(None, details))})"


def subject(change: Change) -> object:
    """Return the changed object, or its former name if it has been deleted."""
    obj = apps.get_model("catalog", change.model)._base_manager.filter(pk=change.object_id).first()
    before = change.before
    name = f"{before.get('given', '')} {before.get('family', '')}".strip()
    return obj or before.get("title_text") or before.get("name") or name or change.model
