"""Reading a member's papers for them, and writing what they change. The callers have checked whose paper it is."""

import dataclasses

from msgspec.structs import replace

from catalog.bibliography.differences import are_versions, is_preprint
from catalog.bibliography.record import Record, Status
from catalog.bibliography.record_json import fingerprint
from catalog.curation.editing import current_edit, edit_paper
from catalog.importing.applying import apply_plan
from catalog.importing.choices import Action
from catalog.importing.merging import merge
from catalog.importing.plan import Outcome
from catalog.models import Attachment, Author, Authorship, Paper
from catalog.store.projects_and_credits import add_credits
from catalog.store.reading.records import public_records, stored_records
from catalog.store.updates import GUESSED, MANUAL
from catalog.store.writing import Writer

from .changes import PaperChange, values_of, without_identifiers
from .matching import plan_addition
from .ownership import owns, position_in


def as_member_sees(paper: Paper) -> Record:
    """Return a paper's record without what is private, such as unknown fields and the names that authors gave up."""
    (public,) = public_records(Paper.objects.filter(pk=paper.pk))
    stored = replace(stored_records([paper.pk])[paper.pk], authors=public.authors, editors=public.editors)
    return without_identifiers(Record(**values_of(stored)))


def completed(paper: Paper | None, draft: PaperChange, offered: Record, *, is_guess: bool = False) -> PaperChange:
    """Return a draft with what a later record says. That wins, except over what was corrected by hand."""
    current = draft.after
    is_earlier = are_versions(current, offered) and is_preprint(offered)
    if is_earlier:
        offered = Record(title=current.title, abstract=offered.abstract, arxiv=offered.arxiv)
    if is_earlier or is_guess or current.status == Status.RETRACTED:
        offered = replace(offered, status=current.status)
    origins = (paper.origins if paper else {}) | dict.fromkeys(draft.typed, MANUAL)
    # A date and a status that were typed while the paper was forthcoming are meant to be overtaken.
    origins = {name: origin for name, origin in origins.items() if name not in ("date", "status")}
    source, prefer = (GUESSED, False) if is_guess else (0, not is_earlier)
    merged = merge(current, origins, without_identifiers(offered), None, source, prefer=prefer).record
    typed = [name for name in draft.typed if getattr(merged, name) == getattr(current, name)]
    return dataclasses.replace(draft, after=merged, typed=typed, is_guess=draft.is_guess and is_guess)


def pdf_key(pdf: Attachment) -> str:
    """Return what identifies a PDF in a change. Its name may pass to another file, and its file's name is private."""
    return fingerprint(pdf.file.name or "")


def add_paper(writer: Writer, member: Author, change: PaperChange, action: Action | None) -> Paper:
    """Add a member's paper, or complete the same work if the catalogue has it. `action` answers a doubt about that."""
    record = change.after
    plan = plan_addition(record, action)
    if plan.rows[0].outcome == Outcome.SKIPPED:
        plan = plan_addition(record, Action.INCLUDE)
    (row,) = plan.rows
    assert row.paper
    is_new = row.paper.id is None
    if is_new and (position := position_in(record.creators, member)) is not None:
        row.paper.chosen_people = {position: member.pk}
    if is_new and change.is_guess:
        guessed = row.paper.origins.keys() - {*change.typed, "status"}
        row.paper.origins = {**row.paper.origins, **dict.fromkeys(guessed, GUESSED)}
    apply_plan(writer, plan)
    paper = Paper.objects.get(pk=row.paper.saved_id)
    link_member(writer, member, paper)
    writer.change_set.summary = f"{'Added' if is_new else 'Completed'} “{paper}”"
    return paper


def join_paper(writer: Writer, member: Author, paper: Paper, record: Record) -> Paper:
    """Fill a paper's gaps from a member's record that an editor has found to be the same work, and make it theirs."""
    stored = as_member_sees(paper)
    change_paper(writer, paper, completed(paper, PaperChange(stored, stored), record, is_guess=True))
    link_member(writer, member, paper)
    return paper


def change_paper(writer: Writer, paper: Paper, change: PaperChange) -> None:
    """Write the fields that a member changed over the paper as it is now. Imports then leave the typed ones alone."""
    edit, wanted = current_edit(paper), change.fields.wanted
    paper = edit_paper(writer, paper.pk, dataclasses.replace(edit, record=replace(edit.record, **wanted)))
    # "Accepted" must give way to "published" when a source brings the pages.
    corrected = set(change.typed) - (set() if change.after.status == Status.RETRACTED else {"status"})
    origins = {name: origin for name, origin in paper.origins.items() if name in corrected or name not in wanted}
    Paper.objects.filter(pk=paper.pk).update(origins=origins)
    for pdf in paper.attachments.all():
        if (is_public := change.public_pdfs.get(pdf_key(pdf))) is not None:
            paper.attachments.filter(pk=pdf.pk).update(is_hidden=not is_public)


def members_left_out(paper: Paper, change: PaperChange) -> list[Author]:
    """Return the members who would lose a paper because a change takes their name out of its byline."""
    named = paper.authorships.exclude(role=Authorship.Role.CREDITED)
    members = Author.objects.filter(is_member=True, pk__in=named.values("author"))
    before, after = ((*record.authors, *record.editors) for record in (change.before, change.after))
    return [each for each in members if position_in(before, each) is not None and position_in(after, each) is None]


def name_to_link(member: Author, paper: Paper) -> Authorship | None:
    """Return the name in a paper's byline that a claim would give to a member, or None if it would credit them."""
    rows = list(paper.authorships.exclude(author=None).exclude(role=Authorship.Role.CREDITED).order_by("position"))
    position = position_in((row.name for row in rows), member)
    return None if position is None else rows[position]


def link_member(writer: Writer, member: Author, paper: Paper) -> None:
    """Make a paper a member's own."""
    if owns(member, paper.pk):
        return
    writer.watch(Paper, [paper.pk])
    if row := name_to_link(member, paper):
        Authorship.objects.filter(pk=row.pk).update(author=member, is_inferred=False)
    else:
        add_credits(writer, [(paper.pk, member.pk)])
