"""Things by their slug, or by one that they used to have."""

from collections.abc import Collection
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from catalog.models import Alias, Author, Paper, Project, Topic, Venue

Named = TypeVar("Named", Author, Paper, Project, Topic, Venue)


def by_slug(objects: QuerySet[Named], slugs: Collection[str]) -> dict[str, Named]:
    found = {obj.slug: obj for obj in objects.filter(slug__in=slugs)} if slugs else {}
    if hasattr(objects.model, "aliases"):
        for slug in set(slugs) - found.keys():
            if obj := objects.filter(Q(aliases__kind=Alias.Kind.SLUG, aliases__value=slug)).first():
                found[slug] = obj
    return found


def public_topics() -> QuerySet[Topic]:
    """A topic that only hidden papers have must not give them away."""
    on_public_paper = Paper.topics.through.objects.filter(topic=OuterRef("pk"), paper__is_hidden=False)
    return Topic.objects.filter(Exists(on_public_paper), is_hidden=False)
