"""Resolving crossrefs across imports, since a volume can be imported before its papers or after them."""

from collections.abc import Iterable

from django.db.models.functions import Lower
from msgspec.structs import replace

from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.models import Container, Paper
from catalog.store.bulk import where_in
from catalog.store.reading.records import stored_records

_INHERITED = """editors date venue_abbreviation series volume number edition publisher institution organization address
    isbn issn""".split()


def stored_containers(keys: Iterable[str]) -> dict[str, Record]:
    """Return the records of the stored Containers with these citation keys, by key in lower case."""
    stored = {key.lower() for key in keys}.intersection(Container.objects.values_list("key", flat=True))
    rows = where_in(Container.objects.values_list("key", "record"), "key", stored)
    return {key: record_from_json(record) for key, record in rows}


def earlier_parents(keys: set[str]) -> dict[str, Record]:
    """Return the records of the Containers and papers with these citation keys, by key in lower case."""
    papers = Paper.objects.annotate(lower_key=Lower("key")).values_list("id", flat=True)
    listed = stored_records(list(where_in(papers, "lower_key", {key.lower() for key in keys})))
    return {record.key.lower(): record for record in listed.values()} | stored_containers(keys)


def completed(child: Record, parent: Record) -> Record:
    """Return the child record with its empty fields filled from the volume that it crossrefs."""
    inherited = {name: getattr(child, name) or getattr(parent, name) for name in _INHERITED}
    printed = "" if child.container_is_derived else child.container
    container = printed or parent.container or parent.title.as_plain()
    return replace(child, **inherited, container=container, container_is_derived=False, crossref="")
