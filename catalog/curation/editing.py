"""Editing one paper by hand, and handing a field back to its sources."""

from collections.abc import Collection
from dataclasses import dataclass, field

from django.core.files import File
from msgspec.structs import replace

from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.bibliography.wording import field_label
from catalog.formats.contract import Reading
from catalog.importing.merging import FIELDS, merge, origins_of
from catalog.importing.plan import Batch
from catalog.importing.planning import plan_import
from catalog.models import Alias, Author, Authorship, ChangeSet, Paper, Source, User
from catalog.store.projects_and_credits import add_credits, inherit_from_preprints
from catalog.store.reading.records import stored_records
from catalog.store.saving import save_papers
from catalog.store.updates import GUESSED, MANUAL, PaperUpdate
from catalog.store.writing import Writer, writing

from .aliases import add_alias
from .errors import RefusedError

# What an editor can set beside the Record's fields, and what imports then leave alone.
RELATIONS = ("venue", "projects", "category", "credits", "published_version", "picture")


@dataclass(slots=True)
class PaperEdit:
    """A paper as the editor wants it."""

    record: Record
    chosen_people: dict[int, int] = field(default_factory=dict)
    venue: int | None = None  # None lets the container title decide.
    projects: Collection[int] = ()
    category: int | None = None
    credits: Collection[int] = ()
    published_version: int | None = None
    refereed: bool | None = None
    picture: "File[bytes] | str" = ""  # A new file, or the name of the stored one.
    picture_text: str = ""


def current_edit(paper: Paper) -> PaperEdit:
    """Return the PaperEdit that describes the paper as it is, and so would change nothing."""
    credited = paper.authorships.filter(role=Authorship.Role.CREDITED)
    return PaperEdit(
        stored_records([paper.pk])[paper.pk],
        venue=paper.venue_id,
        projects=set(paper.projects.values_list("id", flat=True)),
        category=paper.category_id,
        credits=set(filter(None, credited.values_list("author_id", flat=True))),
        published_version=paper.published_version_id,
        refereed=paper.refereed,
        picture=paper.picture.name or "",
        picture_text=paper.picture_text,
    )


def edit_paper(writer: Writer, paper_id: int | None, edit: PaperEdit) -> Paper:
    """Save an edit, or add a paper if `paper_id` is None. Only the changed fields stop following their sources."""
    paper = Paper.objects.filter(pk=paper_id or 0).first()
    before = current_edit(paper) if paper else PaperEdit(Record(title=edit.record.title))
    changed = [name for name in FIELDS if getattr(edit.record, name) != getattr(before.record, name)]
    changed += [name for name in RELATIONS if _differs(getattr(edit, name), getattr(before, name))]
    origins = (paper.origins if paper else {"title": MANUAL}) | dict.fromkeys(changed, MANUAL)
    if edit.venue is None:
        origins.pop("venue", None)
    record = replace(edit.record, container_is_derived=False) if "container" in changed else edit.record
    update = PaperUpdate(
        record, origins, paper_id, before.record if paper else None, edit.chosen_people, "venue" in changed
    )
    for author in Author.objects.filter(pk__in=edit.chosen_people.values(), is_curated=False):
        author.is_curated = True  # This keeps imports from taking the paper from them.
        writer.save(author)
    save_papers(writer, [update])
    paper = Paper.objects.get(pk=update.saved_id)
    if paper_id and record.key and record.key != paper.key:
        add_alias(paper, Alias.Kind.KEY, paper.key.lower())  # Links to /key/… go on working.
        paper.aliases.filter(kind=Alias.Kind.KEY, value=record.key.lower()).delete()
        paper.key = record.key
    if origins.get("venue") == MANUAL:
        paper.venue_id = edit.venue
    paper.published_version_id, paper.refereed = edit.published_version, edit.refereed
    paper.category_id, paper.picture, paper.picture_text = edit.category, edit.picture, edit.picture_text
    paper.save()
    paper.projects.set(edit.projects)
    paper.authorships.filter(role=Authorship.Role.CREDITED).exclude(author__in=edit.credits).delete()
    add_credits(writer, [(paper.pk, author) for author in edit.credits])
    if "published_version" in changed:
        inherit_from_preprints(writer, [paper.pk])
    writer.change_set.summary = f"{'Edited' if paper_id else 'Added'} “{paper}”"
    return paper


def _differs(new: object, old: object) -> bool:
    return set(new) != set(old) if isinstance(new, set | list | tuple) and isinstance(old, Collection) else new != old


def hand_back(paper: Paper, name: str, user: User | None) -> ChangeSet:
    """Reset a field that was edited by hand to what the paper's sources say, and let imports update it again."""
    with writing(ChangeSet.Kind.EDIT, f"Handed back “{field_label(name)}” of “{paper}”", user) as writer:
        paper.refresh_from_db()
        stored = record = stored_records([paper.pk])[paper.pk]
        origins = {field_name: origin for field_name, origin in paper.origins.items() if field_name != name}
        if name in FIELDS:
            sourced = _from_sources(paper)
            if sourced is None:
                raise RefusedError("This paper was entered by hand, so it has no source to hand a field back to.")
            names = (name, "container_is_derived") if name == "container" else (name,)
            record = replace(stored, **{attribute: getattr(sourced.record, attribute) for attribute in names})
            origins |= {name: sourced.origins[name]} if name in sourced.origins else {}
        save_papers(writer, [PaperUpdate(record, origins, paper.pk, stored, relinks_venue=name == "venue")])
    return writer.change_set


def _from_sources(paper: Paper) -> PaperUpdate | None:
    sourced = None
    for received in paper.received.select_related("source").order_by("was_merged", "source_id", "id"):
        record = record_from_json(received.record)
        origin = GUESSED if received.source.kind == Source.Kind.PDF else received.source_id
        if sourced is None:
            sourced = PaperUpdate(record, origins_of(record, origin))
        else:
            merged = merge(sourced.record, sourced.origins, record, None, origin)
            sourced = PaperUpdate(merged.record, merged.origins)
    return sourced


def likely_duplicate(record: Record) -> Paper | None:
    """Return the existing paper that an import would match the record to, or flag as a possible duplicate."""
    (row,) = plan_import([Batch("", [Reading(record)], is_whole=False)]).rows
    match = row.candidate or row.paper
    return Paper.objects.filter(pk=match.id).first() if match and match.id else None
