"""Finding objects by what a visitor gives: a slug, a part of a name, a citation key or a DOI."""

from collections.abc import Collection
from typing import TypeVar

from django.conf import settings
from django.db.models import Model, Q, QuerySet, Value
from django.db.models.functions import Lower

from catalog.bibliography.folding import slug_of, tidy
from catalog.bibliography.identifiers import find_doi
from catalog.bibliography.record import PART_TYPES
from catalog.models import Alias, Author, Category, Paper, Project, Topic, Venue, VenueAlias
from catalog.store.search import is_named

WithSlug = TypeVar("WithSlug", Author, Category, Paper, Project, Topic, Venue)

MAX_NAME_WORDS = 6


def by_slug(objects: QuerySet[WithSlug], slugs: Collection[str]) -> dict[str, WithSlug]:
    """Return the objects that have these slugs, or had them before a merge or a renaming."""
    found = {obj.slug: obj for obj in objects.filter(slug__in=slugs)}
    if hasattr(objects.model, "aliases"):
        for slug in set(slugs) - found.keys():
            if obj := objects.filter(Q(aliases__kind=Alias.Kind.SLUG, aliases__value=slug)).first():
                found[slug] = obj
    return found


def name_matches(model: type[Model], text: str) -> Q:
    """Return the condition that the name of an author, venue or tag has each word, whatever its accents."""
    text = tidy(text[:200])
    if model is Author:
        return is_named(text) if text else Q()
    words = [word.strip(".") or word for word in text.replace(",", " ").split()[:MAX_NAME_WORDS]]
    condition = Q()
    for word in words:
        in_name = Q(name__icontains=word) | Q(slug__contains=slug_of(word) or word)
        for code in () if model is Venue else settings.FURTHER_LANGUAGES:
            in_name |= Q(**{f"translations__{code}__name__icontains": word})
        condition &= in_name | Q(short_name__icontains=word) if model is Venue else in_name
    if model is Venue and words:
        aliases = VenueAlias.objects.filter(kind__in=[Alias.Kind.NAME, Alias.Kind.ACRONYM])
        condition |= Q(pk__in=aliases.filter(*(Q(label__icontains=word) for word in words)).values("owner"))
    return condition


def paper_with_key(key: str) -> Paper | None:
    """Return the public paper with a citation or dblp key. Its own key goes before one that it once had."""
    key = tidy(key)
    bare = key.removeprefix("DBLP:")
    spellings = [key, bare, f"DBLP:{bare}"]
    papers = Paper.objects.public().alias(lower_key=Lower("key")).order_by("-is_listed", "id")
    conditions = (
        Q(lower_key=key.lower()),
        Q(aliases__kind=Alias.Kind.KEY, aliases__value__in=[spelling.lower() for spelling in spellings]),
        Q(dblp_key=bare),
        Q(lower_key__in=[spelling.lower() for spelling in spellings]),
        Q(received__key__in=spellings),
    )
    return next((paper for condition in conditions if bare and (paper := papers.filter(condition).first())), None)


def paper_with_doi(text: str) -> Paper | None:
    """Return the public paper with a DOI. A book goes before its chapters, and a paper before its preprint."""
    text = tidy(text)
    papers = Paper.objects.public().alias(lower_doi=Lower("doi")).exclude(doi="").order_by("id")
    found = papers.filter(lower_doi__in=[Lower(Value(text)), Lower(Value(find_doi(text)))])
    return min(found, key=lambda paper: (not paper.is_listed, paper.type in PART_TYPES), default=None)
