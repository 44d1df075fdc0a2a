"""Queries that are compiled once. For the few rows of a page, the ORM takes ten times as long as the database."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

from .bulk import is_run

Rows = list[tuple[Any, ...]]
Thing = TypeVar("Thing", bound=Model)

_IDS_PLACE, _IDS, _VALUE = "IN (/* ids */ %s)", object(), object()
IDS, VALUE = RawSQL("/* ids */ %s", [_IDS]), RawSQL("%s", [_VALUE])
_FEW = 30  # Up to here ids are parameters, so that SQLite finds the statement among those that it has compiled.


def prepared(query: "Callable[[], QuerySet[Any, Any]]") -> Callable[..., Rows]:
    """Turns a function that gives a `values_list` into one that gives its rows.

    That takes the ids for `…__in=IDS`, and the `value` that stands for VALUE.
    The rows are as the database gives them: JSON is text, and on SQLite a computed boolean is 0 or 1.
    """
    compiled = cache(lambda: query().query.sql_with_params())

    def rows(ids: Iterable[int] = (), value: object = None) -> Rows:
        sql, params = compiled()
        ids = list(ids)
        if _IDS_PLACE in sql and not ids:
            return []
        test, bound = (f"IN ({','.join(['%s'] * len(ids))})", ids) if len(ids) <= _FEW else (id_test(ids), [])
        values = [each for one in params for each in (bound if one is _IDS else [value if one is _VALUE else one])]
        return fetch(sql.replace(_IDS_PLACE, test), values)

    return rows


def prepared_things(query: Callable[[], QuerySet[Thing]], *fields: str) -> Callable[..., list[Thing]]:
    """As `prepared`, for instances with `only` these fields."""
    model = query().model
    columns = [field.attname for field in model._meta.concrete_fields if field.primary_key or field.name in fields]
    rows = prepared(lambda: query().values_list(*columns))
    return lambda *ids, **value: [model.from_db(DEFAULT_DB_ALIAS, columns, row) for row in rows(*ids, **value)]


def id_test(ids: list[int]) -> str:
    """The SQL that is to follow a column's name."""
    return f"BETWEEN {ids[0]:d} AND {ids[-1]:d}" if is_run(ids) else f"IN ({id_list(ids)})"


def id_list(ids: Iterable[int]) -> str:
    """Safe in SQL, since `index` refuses all but whole numbers."""
    return ",".join(map(str, map(operator.index, ids)))


def fetch(sql: str, params: Sequence[Any] = ()) -> Rows:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())
