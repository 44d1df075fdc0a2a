"""Queries that are compiled once. For the few rows of a page, the ORM takes ten times as long as the database."""

import operator
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.utils import timezone

Rows = list[tuple[Any, ...]]

_PLACE = "/* ids */"
IDS = RawSQL(_PLACE, [])


def prepared(query: "Callable[[], QuerySet[Any, Any]]") -> Callable[..., Rows]:
    """Turns a function that gives a `values_list` into one that gives its rows, and takes the ids for `…__in=IDS`.

    The values are as the database gives them: on SQLite a boolean may be 0 or 1, and JSON is text.
    """

    @lru_cache(maxsize=1)
    def compiled(today: date) -> tuple[str, Sequence[Any]]:  # A query may hold the date, since embargoes end.
        return query().query.sql_with_params()

    def rows(ids: Iterable[int] = ()) -> Rows:
        sql, params = compiled(timezone.localdate())
        listed = id_list(ids)
        return fetch(sql.replace(_PLACE, listed), params) if listed or _PLACE not in sql else []

    return rows


def id_list(ids: Iterable[int]) -> str:
    """Safe in SQL, since `index` refuses all but whole numbers."""
    return ",".join(map(str, map(operator.index, ids)))


def fetch(sql: str, params: Sequence[Any] = ()) -> Rows:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())
