"""Reading and writing any number of rows in tables that have no model. Tables and columns are named by constants."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from django.db import connection

from .bulk import chunks


def select_rows(table: str, columns: str, key: str, values: Iterable[int | str]) -> Iterator[tuple[Any, ...]]:
    """Yield these columns of the rows whose `key` has one of the values."""
    for chunk in chunks(values):
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {columns} FROM {table} WHERE {key} IN {_placeholders(chunk)}", chunk)
            rows = cursor.fetchall()
        yield from rows


def delete_rows(table: str, key: str, values: Iterable[int | str]) -> None:
    with connection.cursor() as cursor:
        for chunk in chunks(values):
            cursor.execute(f"DELETE FROM {table} WHERE {key} IN {_placeholders(chunk)}", chunk)


def insert_rows(table: str, rows: Iterable[Sequence[int | str]]) -> None:
    """Insert the rows whose primary key the table does not have yet."""
    with connection.cursor() as cursor:
        for chunk in chunks(rows):
            values = ",".join([_placeholders(chunk[0])] * len(chunk))
            cursor.execute(f"INSERT INTO {table} VALUES {values} ON CONFLICT DO NOTHING", [*chain.from_iterable(chunk)])


def _placeholders(values: Sequence[object]) -> str:
    return f"({','.join(['%s'] * len(values))})"
