"""Slugs and citation keys: readable, unique, and never changed by an import once given."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count, product
from string import ascii_lowercase
from typing import Any

from anyascii import anyascii
from django.apps import apps
from django.db.models import Max, Model

from catalog.bibliography.folding import slug_of
from catalog.bibliography.record import Record
from catalog.models import Alias, Paper, PaperAlias

from .bulk import insert_values
from .other_names import ReplacedNames
from .sql import Joined, ids_in
from .writing import Writer

MAX_KEY_CHARS = 180

_NOT_IN_KEYS = re.compile(r"[^\w:/.+-]", re.ASCII)
_SMALL_WORDS = set("a an the on of for in to and with from towards toward der die das le la les".split())


def taken_slugs(model: type[Model]) -> set[str]:
    """Return the model's slugs that are in use, including earlier ones, since those still redirect."""
    taken = set(model._base_manager.values_list("slug", flat=True))
    if hasattr(model, "aliases"):
        aliases = apps.get_model("catalog", f"{model.__name__}Alias")
        taken.update(aliases.objects.filter(kind=Alias.Kind.SLUG).values_list("value", flat=True))
    return taken


def slug_stem(name: str) -> str:
    return slug_of(name, 70)


def paper_slug_stem(record: Record) -> str:
    """Return a slug of the title and year. It has no author's name, since names can change and URLs must not."""
    return f"{slug_of(record.title.as_plain())}-{record.year or ''}".strip("-")


def free_slug(model: type[Model], name: str) -> str:
    return _free_slugs(model, [slug_stem(name)])[0]


def _free_slugs(model: type[Model], stems: Iterable[str]) -> list[str]:
    taken = taken_slugs(model)
    numbers: dict[str, int] = {}
    slugs = []
    for stem in stems:
        slug = stem = stem or model.__name__.lower()
        while slug in taken:
            numbers[stem] = numbers.get(stem, 1) + 1
            slug = f"{stem}-{numbers[stem]}"
        taken.add(slug)
        slugs.append(slug)
    return slugs


def create_named(writer: Writer, model: type[Model], names: Collection[str]) -> list[int]:
    """Create an object with only a name and a slug for each of the names, and return their ids."""
    return create_with_slugs(writer, model, [*map(slug_stem, names)], ["name"], zip(names))


def create_with_slugs(
    writer: Writer, model: type[Model], stems: Sequence[str], columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> list[int]:
    """Insert the rows, each with a slug made from its stem, and return their ids."""
    if not stems:
        return []
    slugs = _free_slugs(model, stems)
    latest = model._base_manager.aggregate(latest=Max("id"))["latest"] or 0
    insert_values(model, ["slug", *columns], ((slug, *row) for slug, row in zip(slugs, rows, strict=True)))
    # Writers take turns, and both databases number rows in the order in which they come.
    ids = sorted(ids_in(model._base_manager.filter(pk__gt=latest).aggregate(ids=Joined("id"))["ids"]))
    writer.created(model, ids)
    return ids


def clean_key(key: str) -> str:
    """Return a citation key reduced to the characters and length that every BibTeX and LaTeX accepts."""
    return _NOT_IN_KEYS.sub("", key if key.isascii() else anyascii(key))[:MAX_KEY_CHARS]


def made_up_key(record: Record) -> str:
    """Return a citation key in the style of Google Scholar, such as `marsland2021kites`."""
    family = slug_of(record.creators.names[0].family, 30).replace("-", "") if record.creators else ""
    word = next((word for word in slug_of(record.title.as_plain()).split("-") if word not in _SMALL_WORDS), "")
    return f"{family}{record.year or ''}{word}" or "untitled"


def free_keys(records: Sequence[Record]) -> list[str]:
    """Return each record's own key where it is free, or else a new one. No key gets a name that has been replaced.

    The records' own go first, so that no made-up key can take one.
    """
    taken = {key.lower() for key in Paper.objects.values_list("key", flat=True)}
    taken.update(PaperAlias.objects.filter(kind=Alias.Kind.KEY).values_list("value", flat=True))
    replaced = ReplacedNames()
    own = [replaced.in_key(clean_key(record.key), record.creators.names) for record in records]
    keys = []
    for key in own:
        keys.append("" if key.lower() in taken else key)
        taken.add(key.lower())
    suffixes: dict[str, Iterable[str]] = {}
    for index, record in enumerate(records):
        if not keys[index]:
            stem = own[index] or replaced.in_key(made_up_key(record), record.creators.names)
            candidates = (stem + suffix for suffix in suffixes.setdefault(stem, _suffixes()))
            keys[index] = next(key for key in candidates if key.lower() not in taken)
            taken.add(keys[index].lower())
    return keys


def _suffixes() -> Iterable[str]:
    return ("".join(letters) for length in count() for letters in product(ascii_lowercase[1:], repeat=length))
