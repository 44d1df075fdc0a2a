"""The SQL that the ORM cannot write. Only the store may import this module."""

import operator
import struct
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from django.db import connection
from django.db.models import Aggregate, BinaryField, Expression, F, Func, IntegerField, Q, TextField, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from django.db.models.lookups import GreaterThan
from msgspec import json


class Joined(Aggregate):
    """A column's values as one text. Fetching a row for each would take several times as long."""

    function = "GROUP_CONCAT"
    output_field = TextField()

    def __init__(self, values: Expression | str, separator: str = ",") -> None:
        super().__init__(values, Value(separator))

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        values, *others = self.get_source_expressions()
        as_text = self.copy()
        as_text.set_source_expressions([Cast(values, TextField()), *others])
        return as_text.as_sql(compiler, connection, function="STRING_AGG", **context)


class Score(Func):
    """A number for each row that was worked out in Python, to sort and filter by.

    The numbers are sent as one array of bytes, in which a row finds its own by its id. A CASE with a branch for each
    would take time in proportion to the square of their count. Big-endian numbers compare as their bytes do.
    """

    function = "SUBSTR"
    output_field = BinaryField()
    WIDTH = 4

    @classmethod
    def of(cls, scores: Mapping[int, float]) -> Self:
        """Return the expression for positive scores by id. Any other row scores less than these."""
        by_id = [0] * (max(scores, default=0) + 1)
        for id_, score in scores.items():
            by_id[id_] = int(score) + 1
        array = Value(struct.pack(f">{len(by_id)}I", *by_id), BinaryField())
        return cls(array, Cast(F("id") * cls.WIDTH + 1, IntegerField()), Value(cls.WIDTH))

    def is_positive(self) -> Q:
        return Q(GreaterThan(self, Value(bytes(self.WIDTH), BinaryField())))


def ids_in(*joined: str | None) -> list[int]:
    """Return the numbers in the results of `Joined`."""
    return json.decode(f"[{','.join(filter(None, joined))}]", type=list[int])


def among(values: Sequence[object]) -> RawSQL:
    """Wrap plain texts or numbers for an `__in` lookup, which would otherwise inspect each of them."""
    return RawSQL(",".join(["%s"] * len(values)), values)


def id_list(ids: Iterable[int]) -> str:
    """Return ids with commas between them. That is safe in SQL, since `index` refuses all but whole numbers."""
    return ",".join(map(str, map(operator.index, ids)))


def first_column(sql: str, params: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return [value for (value,) in cursor.fetchall()]
