"""What editors do to many papers at once."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.utils import timezone
from msgspec.structs import replace

from catalog.bibliography.names import Order
from catalog.bibliography.record_json import record_to_json
from catalog.models import ChangeSet, ImportJob, Paper, Project, Received, Tombstone, Topic, User
from catalog.store.bulk import chunks, insert, where_in
from catalog.store.records import stored_records
from catalog.store.updates import MANUAL
from catalog.store.writing import Writer, writing

Kind = ChangeSet.Kind


def _counted(papers: Collection[int]) -> str:
    return f"“{Paper.objects.get(pk=next(iter(papers)))}”" if len(papers) == 1 else f"{len(papers):,} papers"


def mark_manual(papers: Collection[int], name: str) -> None:
    for id_, origins in list(where_in(Paper.objects.values_list("id", "origins"), "id", papers)):
        Paper.objects.filter(pk=id_).update(origins=origins | {name: MANUAL})


def set_hidden(papers: Collection[int], hidden: bool, user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"{'Hid' if hidden else 'Published'} {_counted(papers)}", user) as writer:
        writer.watch(Paper, papers)
        for chunk in chunks(papers):
            Paper.objects.filter(pk__in=chunk).update(is_hidden=hidden)
    return writer.change_set


def set_tag(papers: Collection[int], tag: Topic | Project, present: bool, user: User | None) -> ChangeSet:
    """Imports only ever add what their files say, so only a removal has to be protected from them."""
    summary = f"Added {_counted(papers)} to {tag}" if present else f"Took {_counted(papers)} out of {tag}"
    with writing(Kind.EDIT, summary, user) as writer:
        writer.watch(Paper, papers)
        tagged = set(tag.papers.values_list("id", flat=True))
        if present:
            column = f"{tag._meta.model_name}_id"
            insert(tag.papers.through, ({"paper_id": paper, column: tag.pk} for paper in set(papers) - tagged))
        else:
            mark_manual(tagged.intersection(papers), "keywords" if isinstance(tag, Topic) else "projects")
            for chunk in chunks(papers):
                tag.papers.remove(*chunk)
    return writer.change_set


def link_versions(pairs: Sequence[tuple[int, int]], user: User | None) -> ChangeSet:
    """Each pair is a preprint and its published version."""
    preprints = [preprint for preprint, _ in pairs]
    with writing(Kind.EDIT, f"Linked {_counted(preprints)} to the published version", user) as writer:
        writer.watch(Paper, preprints)
        mark_manual(preprints, "published_version")
        for preprint, published in pairs:
            Paper.objects.filter(pk=preprint).update(published_version=published)
    return writer.change_set


def confirm_order(paper: Paper, user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"Confirmed the order of the authors of “{paper}”", user) as writer:
        writer.watch(Paper, [paper.pk])
        Paper.objects.filter(pk=paper.pk).update(author_order=Order.KNOWN, editor_order=Order.KNOWN)
    return writer.change_set


def delete_papers(papers: Collection[int], user: User | None) -> ChangeSet:
    with writing(Kind.DELETION, f"Deleted {_counted(papers)}", user) as writer:
        _bury(writer, papers)
        writer.delete(Paper, papers)
    return writer.change_set


def _bury(writer: Writer, papers: Collection[int]) -> None:
    fingerprints = defaultdict(list)
    for paper, fingerprint in where_in(Received.objects.values_list("paper_id", "fingerprint"), "paper", papers):
        fingerprints[paper].append(fingerprint)
    records = [(id_, record_to_json(replace(record, extras={}))) for id_, record in stored_records(papers).items()]
    records += where_in(Received.objects.filter(was_merged=True).values_list("paper_id", "record"), "paper", papers)
    tombstones = Tombstone.objects.bulk_create(
        Tombstone(
            reason=Tombstone.Reason.DELETED,
            record=record,
            fingerprints=sorted(fingerprints.pop(id_, ())),
            day=timezone.localdate(),
        )
        for id_, record in records
    )
    writer.created(Tombstone, (tombstone.pk for tombstone in tombstones))


def example_papers() -> list[int]:
    """Those that came as examples and that none of the group's own files has described since."""
    for job in ImportJob.objects.filter(is_examples=True, change_set__isnull=False).defer("report"):
        assert job.change_set
        created = job.change_set.created
        others = Received.objects.exclude(source__in=created.get("source", ())).values("paper_id")
        papers = Paper.objects.filter(pk__in=created.get("paper", ())).exclude(pk__in=others)
        return list(papers.values_list("id", flat=True))
    return []


def remove_examples(user: User | None) -> ChangeSet:
    """Without tombstones, since the group may turn out to have written one of them."""
    with writing(Kind.DELETION, "Removed the example papers", user) as writer:
        writer.delete(Paper, example_papers())
    return writer.change_set
