"""Which topic a keyword means. A topic answers to every name that it has had."""

from collections.abc import Iterable

from catalog.bibliography.keywords import keyword_key
from catalog.models import Alias, Topic, TopicAlias

from .bulk import insert, where_in
from .naming import create_named
from .writing import Writer


def known_topics(keywords: Iterable[str]) -> dict[str, tuple[int, str]]:
    """Return the id and current name of the topic of each keyword that has one, by keyword key."""
    aliases = TopicAlias.objects.filter(kind=Alias.Kind.NAME).values_list("value", "owner_id", "owner__name")
    return {key: (id_, name) for key, id_, name in where_in(aliases, "value", set(map(keyword_key, keywords)))}


def current_names(keywords: Iterable[str], topics: dict[str, tuple[int, str]]) -> tuple[str, ...]:
    """Return the keywords, with each that is among the `known_topics` replaced by its topic's current name."""
    found = (topics.get(keyword_key(keyword), (None, keyword)) for keyword in keywords)
    return tuple(name for _, name in found)


def topic_ids(writer: Writer, keywords: list[str]) -> dict[str, int]:
    """Return the id of each keyword's topic, creating the topics that are new."""
    ids = {key: id_ for key, (id_, _) in known_topics(keywords).items()}
    new: dict[str, str] = {}
    for keyword in keywords:
        if (key := keyword_key(keyword)) not in ids:
            new.setdefault(key, keyword)
    ids |= zip(new, create_named(writer, Topic, new.values()), strict=True)
    rows = (
        {"owner_id": ids[key], "kind": Alias.Kind.NAME.value, "value": key, "label": name} for key, name in new.items()
    )
    insert(TopicAlias, rows)
    return {keyword: ids[keyword_key(keyword)] for keyword in keywords}
