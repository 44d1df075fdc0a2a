"""A query's results as a table for the browser."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import pyoxigraph
from django.utils.translation import gettext as _
from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryResultsFormat, RdfFormat

from ..linked_data.properties import Value, iri_value
from .queries import Answer

TABLE_TYPE = "text/tab-separated-values"
GRAPH_TYPE = "application/n-triples"
MAX_ROWS_SHOWN = 1000

_PLAIN = ("http://www.w3.org/2001/XMLSchema#string", "http://www.w3.org/2001/XMLSchema#integer")


@dataclass(frozen=True, slots=True)
class ResultTable:
    columns: list[str] = field(default_factory=list)
    rows: list[list[Value]] = field(default_factory=list)
    count: int = 0
    is_graph: bool = False
    verdict: bool | None = None  # The answer to an ASK query.


def result_table(answer: Answer, base: str) -> ResultTable:
    def shown(rows: Iterable[Iterable[object]]) -> list[list[Value]]:
        return [[_value(cell, base) for cell in row] for row in islice(rows, MAX_ROWS_SHOWN)]

    lines = answer.body.count(b"\n")
    if answer.media_type == GRAPH_TYPE:
        triples = ((t.subject, t.predicate, t.object) for t in pyoxigraph.parse(answer.body, RdfFormat.N_TRIPLES))
        return ResultTable([_("Subject"), _("Property"), _("Value")], shown(triples), lines, is_graph=True)
    results = pyoxigraph.parse_query_results(answer.body, QueryResultsFormat.TSV)
    if isinstance(results, QueryBoolean):
        return ResultTable(verdict=bool(results))
    return ResultTable([variable.value for variable in results.variables], shown(results), lines - 1)


def _value(cell: object, base: str) -> Value:
    if isinstance(cell, NamedNode):
        return iri_value(cell.value, base)
    if isinstance(cell, Literal):
        datatype = cell.datatype.value
        return Value(cell.value, note=cell.language or ("" if datatype in _PLAIN else iri_value(datatype, base).text))
    return Value("" if cell is None else str(cell))
