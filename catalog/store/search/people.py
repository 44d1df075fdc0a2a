"""Finding authors by name, under the spellings and with the words by which the main search finds their papers."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q
from django.db.models.expressions import RawSQL

from catalog.bibliography.name_additions import without_titles
from catalog.models import Alias, Author, AuthorAlias
from catalog.store.bulk import where_in
from catalog.store.plain_tables import delete_rows, insert_rows

from .names import spelled_out
from .words import spaced_words, words_of

MAX_NAME_CHARS, MAX_NAME_WORDS = 200, 8


def refresh_names(author_ids: Collection[int]) -> None:
    """Index these authors as they now are. An id may be that of a deleted author."""
    aliases = AuthorAlias.objects.filter(kind=Alias.Kind.NAME).values_list("owner", "label")
    other_names = defaultdict(list)
    for id_, label in where_in(aliases, "owner", author_ids):
        other_names[id_].append(label)
    authors = Author.objects.values_list(
        "id", "former_name", "replaces_printed_name", "given", "particle", "family", "suffix", "sort_name"
    )
    rows = []
    for id_, former_name, is_replaced, *own in where_in(authors, "id", author_ids):
        text = " ".join(own if is_replaced else [*own, former_name, *other_names[id_]])
        words = dict.fromkeys(spaced_words(f"{text} {spelled_out(text)}").split())
        rows.append((id_, " " + " ".join(words)))
    delete_rows("catalog_name_search", "author_id", author_ids)
    insert_rows("catalog_name_search", rows)


def is_named(text: str) -> Q:
    """Return the condition that each word of the text starts a word of an author's name, in any order."""
    text = without_titles(text[:MAX_NAME_CHARS])
    conditions, patterns = [], []
    for spelling in dict.fromkeys([text.lower(), spelled_out(text)]):
        if words := words_of(spelling)[:MAX_NAME_WORDS]:
            conditions.append(" AND ".join(["words LIKE %s"] * len(words)))
            patterns += [f"% {word}%" for word in words]  # No word holds one of LIKE's wildcards.
    if not conditions:
        return Q(pk=0)
    return Q(pk__in=RawSQL(f"SELECT author_id FROM catalog_name_search WHERE {' OR '.join(conditions)}", patterns))
