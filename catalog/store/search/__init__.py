"""Full-text search. SQLite's FTS5 or PostgreSQL's tsvector finds words and phrases, and tables of stems rank papers."""

from .building import empty_index, is_index_current, rebuild_index
from .finding import FEW_MATCHES, matching, respelled
from .indexing import refresh_index, tags_of, venue_names
from .pdf_texts import index_pdf_texts
from .people import is_named, refresh_names
from .query import Occurrence, Part, Query, Term, parse_query
from .ranking import related_to
from .searches import Match, Search

__all__ = [
    "FEW_MATCHES",
    "Match",
    "Occurrence",
    "Part",
    "Query",
    "Search",
    "Term",
    "empty_index",
    "index_pdf_texts",
    "is_index_current",
    "is_named",
    "matching",
    "parse_query",
    "rebuild_index",
    "refresh_index",
    "refresh_names",
    "related_to",
    "respelled",
    "tags_of",
    "venue_names",
]
