"""What editors do to many papers at once."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Q
from django.utils import timezone
from msgspec.structs import replace

from catalog.bibliography.names import Order
from catalog.bibliography.record_json import record_to_json
from catalog.bibliography.wording import counted
from catalog.models import Alias, Attachment, ChangeSet, ImportJob, Paper, Project, Received, Tombstone, Topic, User
from catalog.store.bulk import chunks, insert, where_in
from catalog.store.projects_and_credits import inherit_from_preprints
from catalog.store.reading.records import stored_records
from catalog.store.undoing import imports_since
from catalog.store.updates import MANUAL
from catalog.store.writing import Writer, writing

from .errors import RefusedError

Kind = ChangeSet.Kind


def _title_or_count(papers: Collection[int]) -> str:
    return f"“{Paper.objects.get(pk=next(iter(papers)))}”" if len(papers) == 1 else f"{len(papers):,} papers"


def mark_manual(papers: Collection[int], name: str) -> None:
    """Mark a field of these papers as edited by hand, so that imports leave it alone."""
    for id_, origins in list(where_in(Paper.objects.values_list("id", "origins"), "id", papers)):
        Paper.objects.filter(pk=id_).update(origins=origins | {name: MANUAL})


def set_hidden(papers: Collection[int], hidden: bool, user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, "", user) as writer:
        changing = list(where_in(Paper.objects.exclude(is_hidden=hidden).values_list("id", flat=True), "id", papers))
        if not changing:
            raise RefusedError(
                f"Nothing was changed: every ticked paper is {'hidden' if hidden else 'public'} already."
            )
        writer.change_set.summary = f"{'Hid' if hidden else 'Published'} {_title_or_count(changing)}"
        writer.watch(Paper, changing)
        for chunk in chunks(changing):
            Paper.objects.filter(pk__in=chunk).update(is_hidden=hidden)
    return writer.change_set


def set_pdfs_hidden(papers: Collection[int], hidden: bool, user: User | None) -> ChangeSet:
    """Make all the PDFs of some papers private or public. An embargo still holds."""
    with writing(Kind.EDIT, "", user) as writer:
        others = Attachment.objects.exclude(is_hidden=hidden).values_list("paper", flat=True)
        changing = set(where_in(others, "paper", papers))
        state = "private" if hidden else "public"
        if not changing:
            raise RefusedError(f"Nothing was changed: no ticked paper has a PDF that is not {state}.")
        writer.change_set.summary = f"Made the PDFs of {_title_or_count(changing)} {state}"
        writer.watch(Paper, changing)
        for chunk in chunks(changing):
            Attachment.objects.filter(paper__in=chunk).update(is_hidden=hidden)
    return writer.change_set


def set_tag(papers: Collection[int], tag: Topic | Project, present: bool, user: User | None) -> ChangeSet:
    """Add papers to a topic or project, or take them out. A removal is marked as manual, or imports would undo it."""
    with writing(Kind.EDIT, "", user) as writer:
        tagged = set(tag.papers.values_list("id", flat=True))
        changing = set(papers) - tagged if present else tagged.intersection(papers)
        if not changing:
            raise RefusedError(f"Nothing was changed: {'every' if present else 'no'} ticked paper is in {tag}.")
        writer.watch(Paper, changing)
        if present:
            writer.change_set.summary = f"Added {_title_or_count(changing)} to {tag}"
            column = f"{tag._meta.model_name}_id"
            insert(tag.papers.through, ({"paper_id": paper, column: tag.pk} for paper in changing))
        else:
            writer.change_set.summary = f"Took {_title_or_count(changing)} out of {tag}"
            mark_manual(changing, "keywords" if isinstance(tag, Topic) else "projects")
            for chunk in chunks(changing):
                tag.papers.remove(*chunk)
    return writer.change_set


def link_versions(pairs: Sequence[tuple[int, int]], user: User | None) -> ChangeSet:
    """Link each pair of a preprint and its published version. Where that would make a chain, all lead to its end."""
    preprints = [preprint for preprint, _ in pairs]
    with writing(Kind.EDIT, f"Linked {_title_or_count(preprints)} to the published version", user) as writer:
        for preprint, published in pairs:
            last = Paper.objects.get(pk=published).published_version_id or published
            if last == preprint:
                raise RefusedError("These two are linked already, the other way round.")
            earlier = Paper.objects.filter(Q(pk=preprint) | Q(published_version=preprint))
            writer.watch(Paper, earlier.values_list("id", flat=True))
            earlier.update(published_version=last)
        mark_manual(preprints, "published_version")
        inherit_from_preprints(writer, preprints)
    return writer.change_set


def confirm_order(paper: Paper, user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"Confirmed the order of the authors of “{paper}”", user) as writer:
        writer.watch(Paper, [paper.pk])
        Paper.objects.filter(pk=paper.pk).update(author_order=Order.KNOWN, editor_order=Order.KNOWN)
    return writer.change_set


def delete_papers(papers: Collection[int], user: User | None) -> ChangeSet:
    with writing(Kind.DELETION, f"Deleted {_title_or_count(papers)}", user) as writer:
        _create_tombstones(writer, papers)
        writer.delete(Paper, papers)
    return writer.change_set


def _create_tombstones(writer: Writer, papers: Collection[int]) -> None:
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
    """Return the example papers that the group has not imported itself, edited or merged with its own."""
    job = ImportJob.objects.filter(is_examples=True, change_set__isnull=False).defer("report").first()
    if job is None or job.change_set is None:
        return []
    papers = Paper.objects.filter(pk__in=job.change_set.created.get("paper", ()), attachments=None)
    ids = {paper.pk for paper in papers.exclude(aliases__kind=Alias.Kind.SLUG) if MANUAL not in paper.origins.values()}
    for later in imports_since(job.change_set) if ids else ():
        ids -= later.paper_ids()
    return sorted(ids)


def remove_examples(user: User | None) -> ChangeSet:
    """Delete the example papers. They get no tombstones, since the group may turn out to have written one of them."""
    with writing(Kind.DELETION, "", user) as writer:
        examples = example_papers()
        if not examples:
            raise RefusedError("There are no example papers any more.")
        writer.change_set.summary = f"Removed {counted(examples, 'example paper')}"
        writer.delete(Paper, examples)
    return writer.change_set
