"""The public paper that a citation key, a dblp key or a DOI stands for."""

from django.db.models import Q, Value
from django.db.models.functions import Lower

from catalog.bibliography.folding import tidy
from catalog.bibliography.identifiers import find_doi
from catalog.bibliography.record import PART_TYPES
from catalog.models import Alias, Paper


def paper_with_key(key: str) -> Paper | None:
    """A paper's own key goes before one that it once had, or came in with."""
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
    """A book goes before the chapters that carry its DOI, and a published paper before its preprint."""
    text = tidy(text)
    papers = Paper.objects.public().alias(lower_doi=Lower("doi")).exclude(doi="").order_by("id")
    found = papers.filter(lower_doi__in=[Lower(Value(text)), Lower(Value(find_doi(text)))])
    return min(found, key=lambda paper: (not paper.is_listed, paper.type in PART_TYPES), default=None)
