"""Making one paper of two, field by field."""

from collections.abc import Collection

from msgspec.structs import replace

from catalog.bibliography.record import Record
from catalog.importing.merging import FIELDS, merge
from catalog.models import Alias, Authorship, ChangeSet, Paper, User
from catalog.store.records import stored_records
from catalog.store.saving import save_papers
from catalog.store.ties import add_credits, add_projects
from catalog.store.updates import MANUAL, PaperUpdate
from catalog.store.writing import Writer, writing

from .aliases import add_alias, fill_gaps, inherit_aliases

_ADD_UP = ("links", "keywords", "extras", "selected")


def disagreements(ours: Record, theirs: Record) -> list[str]:
    """The fields in which there is a choice to make. Elsewhere the two add up."""
    values = {name: (getattr(ours, name), getattr(theirs, name)) for name in FIELDS if name not in _ADD_UP}
    return [name for name, (one, other) in values.items() if one and other and one != other]


def merge_papers(keep: Paper, other: Paper, user: User | None, *, take: Collection[str] | None = None) -> ChangeSet:
    """`take` names the disagreements that `other` wins. Without it, the better form wins, and else `keep`."""
    with writing(ChangeSet.Kind.MERGE, f"Merged “{other}” into “{keep}”", user) as writer:
        writer.watch(Paper, [keep.pk, other.pk])
        records = stored_records([keep.pk, other.pk])
        ours, theirs = records[keep.pk], records[other.pk]
        merged = merge(ours, {}, theirs, None, 0)
        origins = keep.origins | {name: other.origins.get(name, MANUAL) for name in merged.origins}
        chosen = (
            {} if take is None else {n: getattr(theirs if n in take else ours, n) for n in disagreements(ours, theirs)}
        )
        record = replace(merged.record, **chosen)
        if "container" in chosen:
            derived = (theirs if record.container == theirs.container else ours).container_is_derived
            record = replace(record, container_is_derived=derived)
        update = PaperUpdate(record, origins | dict.fromkeys(chosen, MANUAL), keep.pk, ours)
        if record.creators != ours.creators and record.creators == theirs.creators:
            linked = other.authorships.exclude(author=None).exclude(role=Authorship.Role.CREDITED)
            update.chosen_people = {position: id_ for position, id_ in linked.values_list("position", "author") if id_}
        save_papers(writer, [update])
        keep.refresh_from_db()
        _hand_over(writer, other, keep)
        writer.delete(Paper, [other.pk])
    return writer.change_set


def _hand_over(writer: Writer, other: Paper, keep: Paper) -> None:
    inherit_aliases(keep, other)
    add_alias(keep, Alias.Kind.KEY, other.key.lower())
    other.received.update(paper=keep, was_merged=True)
    add_projects(writer, [(keep.pk, project) for project in other.projects.values_list("id", flat=True)])
    credited = other.authorships.filter(role=Authorship.Role.CREDITED).values_list("author_id", flat=True)
    add_credits(writer, [(keep.pk, author) for author in credited if author])
    names = set(keep.attachments.values_list("name", flat=True))
    for attachment in other.attachments.all():
        while attachment.name in names:
            attachment.name = f"{attachment.name[:70]}-{len(names) + 1}"
        names.add(attachment.name)
        attachment.paper = keep
        attachment.is_hidden |= other.is_hidden and not keep.is_hidden
        attachment.save()
    preprints = other.preprints.exclude(pk=keep.pk)
    writer.watch(Paper, preprints.values_list("id", flat=True))
    preprints.update(published_version=keep)
    fill_gaps(keep, other, "venue_id", *(["published_version_id"] if other.published_version_id != keep.pk else []))
    if keep.refereed is None:
        keep.refereed = other.refereed
    keep.save()
