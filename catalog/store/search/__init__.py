"""Full-text search, on SQLite's FTS5 or PostgreSQL's tsvector."""

from .finding import FEW_MATCHES, best_matches, matches, matching, relevance, respelled
from .indexing import refresh_index
from .query import Part, Query, parse_query

__all__ = [
    "FEW_MATCHES",
    "Part",
    "Query",
    "best_matches",
    "matches",
    "matching",
    "parse_query",
    "refresh_index",
    "relevance",
    "respelled",
]
