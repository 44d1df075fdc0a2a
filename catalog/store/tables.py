"""Dumping tables to lines of JSON and loading them again, for backups."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

from django.apps.registry import Apps
from django.db import connection, models, transaction

from .bulk import CHUNK, chunks

Model = type[models.Model]

# Sessions, failed log-ins and the task queue belong to a running server, not to the catalogue.
_TRANSIENT_APPS = {"sessions", "axes", "django_tasks_database"}


@dataclass(frozen=True)
class Table:
    """What a backup says of one table. Its file holds one JSON array a line, with the values of these columns."""

    columns: list[str]
    rows: int
    last_id: int  # The highest id ever given out. Undo brings a deleted object back under its old id.


@contextmanager
def one_moment() -> Iterator[None]:
    """Run the block in a read transaction, in which every query sees the same state and no writer has to wait."""
    with connection.cursor() as cursor:
        if connection.in_atomic_block:  # Its transaction has begun already.
            yield
        elif connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # Django's own transactions take the write lock.
            try:
                yield
            finally:
                connection.connection.rollback()
        else:
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield


def all_models(registry: Apps) -> list[Model]:
    found = registry.get_models(include_auto_created=True)
    return [model for model in found if model._meta.managed and not model._meta.proxy]


def lasting_models(registry: Apps) -> dict[str, Model]:
    """Return the models that belong in a backup, by label."""
    return {
        model._meta.label_lower: model for model in all_models(registry) if model._meta.app_label not in _TRANSIENT_APPS
    }


def stored_fields(model: Model) -> dict[str, "models.Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.concrete_fields if not field.generated}


def dump(model: Model, output: IO[bytes]) -> Table:
    columns, count = list(stored_fields(model)), 0
    # Times and UUIDs go through `str`, since Django's own encoder drops microseconds.
    encode = json.JSONEncoder(default=str, separators=(",", ":")).encode
    for rows in chunks(model._base_manager.order_by("pk").values_list(*columns).iterator(CHUNK)):
        output.write("".join(f"{encode(row)}\n" for row in rows).encode())
        count += len(rows)
    return Table(columns, count, _last_id(model))


def load(model: Model, table: Table, lines: Iterable[bytes]) -> None:
    """Insert a dumped table's rows. This uses plain SQL, since `bulk_create` would reset automatic timestamps."""
    known = stored_fields(model)
    if known.keys() != set(table.columns):
        raise ValueError(f"{model._meta.label_lower} has other columns than its migrations give it")
    fields = [known[column] for column in table.columns]
    quote = connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with connection.cursor() as cursor:

        def prepared(line: bytes) -> list[Any]:
            pairs = zip(fields, json.loads(line), strict=True)
            return [field.get_db_prep_save(field.to_python(value), cursor.db) for field, value in pairs]

        for chunk in chunks(lines):
            cursor.executemany(statement, [prepared(line) for line in chunk])
    if (count := model._base_manager.count()) != table.rows:
        raise ValueError(f"{model._meta.label_lower} has {count} of its {table.rows} rows")
    # The sequence is never lowered, since PostgreSQL would not take that back if the restore failed.
    if table.last_id > _last_id(model):
        _set_last_id(model, table.last_id)


def empty(model: Model) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {connection.ops.quote_name(model._meta.db_table)}")


def _last_id(model: Model) -> int:
    if not isinstance(model._meta.pk, models.AutoField):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        else:
            cursor.execute("SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))", _sequence(model))
        return int(cursor.fetchone()[0] or 0)


def _set_last_id(model: Model, last_id: int) -> None:
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, last_id])
        else:
            cursor.execute("SELECT setval(pg_get_serial_sequence(%s, %s), %s)", [*_sequence(model), last_id])


def _sequence(model: Model) -> list[str]:
    return [model._meta.db_table, str(model._meta.pk.column)]
