"""The search index in each database's own SQL. The migration `0002_search_index` makes its table."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Protocol

from django.db import connection

from catalog.store.sql import id_list

from .query import Part, Term

# A paper's id, then the words of each Part in order, parted by spaces.
IndexDocument = tuple[int, str, str, str, str]
Sql = tuple[str, Sequence[object]]


class Backend(Protocol):
    def replace(self, ids: list[int], documents: list[IndexDocument]) -> None:
        """Take these papers out of the index, and put those documents in."""

    def matches(self, terms: Sequence[Term]) -> Sql:
        """Return the query for the `paper_id` of each paper that has every term, in one of its forms."""

    def vocabulary(self, start: str) -> Sql:
        """Return the query for every word that starts so, those of hidden papers too."""


class Sqlite:
    def replace(self, ids: list[int], documents: list[IndexDocument]) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM catalog_search WHERE rowid IN ({id_list(ids)})")
            cursor.executemany(
                "INSERT INTO catalog_search (rowid, title, venue, author, rest) VALUES (%s, %s, %s, %s, %s)", documents
            )

    def matches(self, terms: Sequence[Term]) -> Sql:
        expression = _every_term(terms, self._phrase, either=" OR ", both=" AND ")
        return "SELECT rowid AS paper_id FROM catalog_search WHERE catalog_search MATCH %s", [expression]

    def _phrase(self, term: Term) -> str:
        columns = f"{{{' '.join(term.parts)}}}: " if term.parts else ""
        return f'{columns}"{" ".join(term.words)}"{"*" if term.is_prefix else ""}'

    def vocabulary(self, start: str) -> Sql:
        return "SELECT term FROM catalog_search_words WHERE term >= %s AND term < %s", [start, start + "\U0010ffff"]


class Postgres:
    """The index in PostgreSQL. It writes its own literals, since PostgreSQL's parser has its own idea of a word."""

    WEIGHTS = dict(zip(Part, "ABCD", strict=True))
    MAX_POSITION = 16383
    MAX_POSITIONS_OF_A_WORD = 60  # For each part. A tsvector keeps 256 in all.

    def replace(self, ids: list[int], documents: list[IndexDocument]) -> None:
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM catalog_search WHERE paper_id = ANY(%s)", [ids])
            cursor.execute(
                "INSERT INTO catalog_search SELECT id, words::tsvector "
                "FROM unnest(%s::bigint[], %s::text[]) AS entries (id, words)",
                [[document[0] for document in documents], [self._vector(document[1:]) for document in documents]],
            )

    def _vector(self, parts: Sequence[str]) -> str:
        lexemes, position = [], 0
        for weight, text in zip(self.WEIGHTS.values(), parts, strict=True):
            places = defaultdict(list)
            for word in text.split():
                position += 1
                places[word].append(f"{min(position, self.MAX_POSITION)}{weight}")
            lexemes += [f"'{word}':{','.join(at[: self.MAX_POSITIONS_OF_A_WORD])}" for word, at in places.items()]
            position += 1  # No phrase runs from one part into the next.
        return " ".join(lexemes)

    def matches(self, terms: Sequence[Term]) -> Sql:
        expression = _every_term(terms, self._phrase, either=" | ", both=" & ")
        return "SELECT paper_id FROM catalog_search WHERE words @@ %s::tsquery", [expression]

    def _phrase(self, term: Term) -> str:
        weights = "".join(self.WEIGHTS[part] for part in term.parts or Part)
        phrase = " <-> ".join(f"'{word}':{weights}" for word in term.words)
        return f"({phrase}*)" if term.is_prefix else f"({phrase})"

    def vocabulary(self, start: str) -> Sql:
        return (
            "SELECT DISTINCT word FROM catalog_search, unnest(tsvector_to_array(words)) AS word "
            "WHERE words @@ %s::tsquery AND starts_with(word, %s)",
            [f"'{start}':*", start],
        )


def _every_term(terms: Sequence[Term], phrase: Callable[[Term], str], either: str, both: str) -> str:
    return both.join(f"({either.join(map(phrase, term.alternatives))})" for term in terms)


def backend() -> Backend:
    return Postgres() if connection.vendor == "postgresql" else Sqlite()
