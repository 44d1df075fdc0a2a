"""Reading and writing many rows at once."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from msgspec import json

from .sql import among

T = TypeVar("T")
ColumnValues = dict[str, Any]

# Both are below either database's limit on the parameters of one statement.
CHUNK = 2000
_MAX_PARAMETERS = 8000


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def where_in(rows: "models.QuerySet[Any, T]", field: str, values: Iterable[object]) -> Iterator[T]:
    """Yield the rows whose field has one of any number of values."""
    for chunk in chunks(values):
        yield from rows.filter(**{f"{field}__in": among(chunk)})


def selections(field: str, ids: Iterable[int]) -> Iterator[models.Q]:
    """Yield conditions that between them select any number of ids."""
    for chunk in chunks(sorted(ids), _MAX_PARAMETERS):
        if _is_range(chunk):
            yield models.Q(**{f"{field}__gte": chunk[0], f"{field}__lte": chunk[-1]})
        else:
            yield models.Q(**{f"{field}__in": among(chunk)})


def _is_range(ids: list[int]) -> bool:
    """Tell whether the ids have no gaps, like an import's new rows. A database reads a range far more quickly."""
    return ids[-1] - ids[0] == len(ids) - 1 and ids == [*range(ids[0], ids[-1] + 1)]


def columns(model: type[models.Model]) -> list["models.Field[Any, Any]"]:
    """Return the fields that are written: all but the id and what the database computes."""
    return [field for field in model._meta.concrete_fields if not field.primary_key and not field.generated]


@contextmanager
def large_cache() -> Iterator[None]:
    """Enlarge SQLite's cache for the block. With 2 MB, a large insert writes an index's pages again and again."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA cache_size").fetchone()
        cursor.execute("PRAGMA cache_size = -262144")
        try:
            yield
        finally:
            connection.connection.execute(f"PRAGMA cache_size = {usual}")


def insert(model: type[models.Model], rows: Iterable[Mapping[str, Any]]) -> None:
    """Insert rows that are given as mappings, which must all name the same columns."""
    if rows := list(rows):
        names = [field.attname for field in columns(model) if field.attname in rows[0]]
        insert_values(model, names, ([row[name] for name in names] for row in rows))


def insert_values(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert rows as `bulk_create` does, but without model instances, which would take most of a large import's time.

    Rows hold plain text, numbers, booleans and JSON. The columns that are not named get their defaults.
    """
    by_name = {field.attname: field for field in columns(model)}
    given = [by_name[name] for name in names]
    # A callable default is called for each row. The other defaults are written into the statement.
    if called := [field for field in by_name.values() if callable(field.default) and field not in given]:
        rows = ((*row, *(field.get_default() for field in called)) for row in rows)
        given += called
    converters = {index: convert for index, field in enumerate(given) if (convert := _converter(field))}

    def parameters(chunk: list[Sequence[Any]]) -> list[Any]:
        values = [*chain.from_iterable(chunk)]
        for index, convert in converters.items():
            values[index :: len(given)] = map(convert, values[index :: len(given)])
        return values

    with connection.cursor() as cursor:
        # SQLite sets up checks and a journal for each statement, so one statement takes many rows.
        most = min(CHUNK, _MAX_PARAMETERS // len(given))
        for size, of_that_size in groupby(chunks(rows, most), len):
            cursor.executemany(_insertion(model, given, size), map(parameters, of_that_size))  # type: ignore[arg-type]


def _converter(field: "models.Field[Any, Any]") -> Callable[[Any], object] | None:
    if isinstance(field, models.JSONField):
        return lambda value: json.encode(value).decode()
    if isinstance(field, models.DateTimeField | models.UUIDField):
        return partial(field.get_db_prep_save, connection=connections[DEFAULT_DB_ALIAS])
    # Python's sqlite3 takes six times as long to bind a boolean as a number.
    return int if isinstance(field, models.BooleanField) and not field.null and connection.vendor == "sqlite" else None


def _insertion(model: type[models.Model], given: list["models.Field[Any, Any]"], rows: int) -> str:
    others = [field for field in columns(model) if field not in given]
    literal, quote = connection.schema_editor().quote_value, connection.ops.quote_name
    defaults = [literal(field.get_db_prep_save(field.get_default(), connection)) for field in others]
    names = ", ".join(quote(field.attname) for field in given + others)
    row = f"({', '.join(['%s'] * len(given) + defaults)})"
    return f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES {', '.join([row] * rows)}"
