"""Building the whole index anew, for a catalogue that another release or another stemmer has indexed."""

import Stemmer
from django.db import connection, transaction

from catalog.models import Author, Catalogue, Paper, PdfContents
from catalog.store.bulk import large_cache
from catalog.store.plain_tables import insert_rows
from catalog.store.sql import first_column

from .indexing import refresh_index
from .pdf_texts import index_pdf_texts
from .people import refresh_names

# Raise the number with any change to what is indexed, or to how it is stemmed or weighed, or to `store.traits`.
INDEX_VERSION = f"2, PyStemmer {Stemmer.version()}"

_TABLES = ("search", "stem", "paper_stems", "word_form", "name_search", "search_version")


def is_index_current() -> bool:
    return first_column("SELECT version FROM catalog_search_version", []) == [INDEX_VERSION]


def empty_index() -> None:
    """Make the index that of a catalogue without papers or authors."""
    with connection.cursor() as cursor:
        for table in _TABLES:
            cursor.execute(f"DELETE FROM catalog_{table}")
    insert_rows("catalog_search_version", [(INDEX_VERSION,)])


def rebuild_index() -> None:
    with transaction.atomic(), large_cache():
        Catalogue.objects.select_for_update().first()  # This waits for other writers, and locks them out.
        empty_index()
        refresh_index(list(Paper.objects.values_list("id", flat=True)))
        refresh_names(list(Author.objects.values_list("id", flat=True)))
        index_pdf_texts(PdfContents.objects.iterator(50))
