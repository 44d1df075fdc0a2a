"""A column's values as one text. Fetching a row for each would take several times as long."""

from typing import Any, Self

from django.db.models import Aggregate, Expression, Q, TextField, Value
from django.db.models.functions import Cast
from msgspec import json


class Joined(Aggregate):
    function = "GROUP_CONCAT"
    output_field = TextField()

    def __init__(self, values: Expression | str, separator: str = ",", only: Q | None = None) -> None:
        super().__init__(values, Value(separator), filter=only or None)

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        """A comma is what it takes by default, and then it is twice as quick."""
        values, separator, only = self.get_source_expressions()
        arguments = [values] if separator == Value(",") else [values, separator]
        return self._with(arguments, only).as_sql(compiler, connection, **context)

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        values, separator, only = self.get_source_expressions()
        as_text = self._with([Cast(values, TextField()), separator], only)
        return as_text.as_sql(compiler, connection, function="STRING_AGG", **context)

    def _with(self, arguments: list[Any], only: Any) -> Self:
        copy = self.copy()
        copy.set_source_expressions([*arguments, only])
        return copy


def ids_in(*joined: str | None) -> list[int]:
    return json.decode(f"[{','.join(filter(None, joined))}]", type=list[int])
