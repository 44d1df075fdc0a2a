"""Snapshots of an object and its dependent rows as JSON, which the history records and undo puts back."""

import json
from collections.abc import Collection, Iterable
from datetime import date, datetime
from typing import Any, NamedTuple

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Model, Q, QuerySet

from catalog import models

from .bulk import ColumnValues, columns, where_in

State = dict[str, Any]


class Part(NamedTuple):
    """A set of rows that belong to an object, such as a paper's links, and so are part of its snapshot."""

    model: type[Model]
    owner: str  # The column that holds the id of the object that they belong to.
    condition: Q = Q()

    def rows(self) -> QuerySet[Any]:
        return self.model._base_manager.filter(self.condition)


PARTS: dict[type[Model], dict[str, Part]] = {
    models.Paper: {
        "authorships": Part(models.Authorship, "paper_id", ~Q(role="credited")),
        "credits": Part(models.Authorship, "paper_id", Q(role="credited")),
        "links": Part(models.PaperLink, "paper_id"),
        "attachments": Part(models.Attachment, "paper_id"),
        "topics": Part(models.Paper.topics.through, "paper_id"),
        "projects": Part(models.Paper.projects.through, "paper_id"),
        "received": Part(models.Received, "paper_id"),
        "aliases": Part(models.PaperAlias, "owner_id"),
    },
    models.Author: {"aliases": Part(models.AuthorAlias, "owner_id")},
    models.Venue: {"aliases": Part(models.VenueAlias, "owner_id")},
    models.Topic: {"aliases": Part(models.TopicAlias, "owner_id")},
    models.Project: {"aliases": Part(models.ProjectAlias, "owner_id")},
}

# The store works these out afresh after every write.
DERIVED = {"is_listed", "is_open", "is_poster", "filed_under_id", "updated_at", "paper_count", "has_public_paper"}


def snapshot(model: type[Model], ids: Collection[int]) -> dict[int, State]:
    """Return the state of each of these objects that exists, by id."""
    names = [field.attname for field in columns(model) if field.attname not in DERIVED]
    states = {row.pop("id"): _as_json(row) for row in where_in(model._base_manager.values("id", *names), "id", ids)}
    for name, part in PARTS.get(model, {}).items():
        for state in states.values():
            state[name] = []
        rows = part.rows().values(*(field.attname for field in columns(part.model)))
        for row in where_in(rows, part.owner, states):
            states[row.pop(part.owner)][name].append(_as_json(row))
        for state in states.values():
            state[name] = in_order(state[name])
    return states


def row_key(row: ColumnValues) -> str:
    return json.dumps(row, sort_keys=True)


def in_order(rows: Iterable[ColumnValues]) -> list[ColumnValues]:
    return sorted(
        rows, key=lambda row: (row.get("role", ""), row.get("position", 0), "" if "position" in row else row_key(row))
    )


_ENCODER = DjangoJSONEncoder()


def _as_json(row: ColumnValues) -> ColumnValues:
    return {name: _as_text(value) if isinstance(value, date) else value for name, value in row.items()}


def _as_text(value: date) -> str:
    if isinstance(value, datetime):  # Django keeps milliseconds, but writes ".000" only if there were microseconds.
        value = value.replace(microsecond=value.microsecond // 1000 * 1000)
    return str(_ENCODER.default(value))
