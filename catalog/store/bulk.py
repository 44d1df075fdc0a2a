"""Reading and writing many rows at once."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")
Row = dict[str, Any]

# Well below both databases' limits on the parameters of one statement.
CHUNK = 2000

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def where_in(rows: "models.QuerySet[Any, T]", field: str, values: Iterable[object]) -> Iterator[T]:
    """The rows whose field has one of any number of values."""
    for chunk in chunks(values):
        yield from rows.filter(**{f"{field}__in": chunk})


def columns(model: type[models.Model]) -> list["models.Field[Any, Any]"]:
    """Those that are written: all but the id and what the database computes."""
    return [field for field in model._meta.concrete_fields if not field.primary_key and not field.generated]


@contextmanager
def large_cache() -> Iterator[None]:
    """With its usual 2 MB, SQLite writes the pages of an index out again and again during a large insert."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute("PRAGMA cache_size = -65536")
        try:
            yield
        finally:
            connection.connection.execute(f"PRAGMA cache_size = {usual}")


def insert(model: type[models.Model], rows: Iterable[Mapping[str, Any]]) -> None:
    """`bulk_create` without model instances, which would take most of a large import's time.

    A row holds plain text, numbers, booleans and JSON by column name. A missing column gets its default.
    """
    fields = columns(model)
    defaults = {field.attname: field.get_db_prep_save(field.get_default(), connection) for field in fields}
    as_json = [field.attname for field in fields if isinstance(field, models.JSONField)]
    quote = connection.ops.quote_name
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(field.attname) for field in fields)}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )

    def values(row: Mapping[str, Any]) -> Sequence[Any]:
        whole = {**defaults, **row}
        for name in as_json:
            whole[name] = _ENCODER.encode(row.get(name, {}))
        return tuple(whole.values())

    with connection.cursor() as cursor:
        for chunk in chunks(rows):
            cursor.executemany(statement, [values(row) for row in chunk])
