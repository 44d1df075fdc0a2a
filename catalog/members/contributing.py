"""A member's change on its way into the catalogue: at once, or through an editor's answer."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from catalog.curation.errors import RefusedError
from catalog.importing.choices import Action
from catalog.models import Author, Catalogue, ChangeSet, Contribution, Paper, SiteSettings, User
from catalog.store.successors import object_or_successor
from catalog.store.unneeded_files import delete_if_unneeded
from catalog.store.writing import Writer, as_one_change, writing

from .changes import FieldChanges, PaperChange
from .matching import find_match, papers_identified_by
from .ownership import member_of, own_papers, owns, position_in
from .papers import add_paper, change_paper, join_paper, link_member, members_left_out
from .pdfs import attach
from .profiles import IDENTIFIERS, change_profile

Kind = Contribution.Kind


@contextmanager
def no_other_writer() -> Iterator[None]:
    """Keep the catalogue as it is during the block, so that what was checked still holds when it is written."""
    with transaction.atomic():
        list(Catalogue.objects.select_for_update())
        yield


def changes_wait(user: User) -> bool:
    """Tell whether all of an account's changes go through the inbox. An editor's own need not."""
    return SiteSettings.current().members_changes_wait and not user.has_perm("catalog.change_paper")


def submit(contribution: Contribution, member: Author) -> bool:
    """Make a member's change, or leave it in the inbox, as one with a note always is. Tell whether it was made."""
    with no_other_writer():
        if contribution.note or changes_wait(contribution.user) or concerns_others(contribution, member):
            contribution.save()
            return False
        with as_one_change(ChangeSet.Kind.EDIT, contribution.user) as writer:
            _apply(writer, contribution, member, contribution.user, Action.DIFFERENT)
    return True


def delete_proposals(contributions: QuerySet[Contribution]) -> bool:
    """Delete proposals, and their PDFs unless something else has them. Tell whether there were any."""
    pdfs = list(contributions.values_list("pdf", flat=True))
    deleted, _by_model = contributions.delete()
    delete_if_unneeded(pdfs)
    return bool(deleted)


def concerns_others(contribution: Contribution, member: Author) -> bool:
    """Tell whether a change reaches beyond what is the member's own, and so waits whatever the group has chosen."""
    if contribution.kind == Kind.PROFILE:
        return not FieldChanges.from_json(contribution.values).wanted.keys().isdisjoint(IDENTIFIERS)
    change = PaperChange.from_json(contribution.values)
    if contribution.kind == Kind.NEW:
        match = find_match(change.after, member)
        touched = filter(None, (match.similar, *match.versions))
        is_unnamed = position_in(change.after.creators, member) is None
        return is_unnamed or match.was_deleted or bool(match.same) or not all(owns(member, p.pk) for p in touched)
    if contribution.kind == Kind.EDIT:
        # With another paper's identifier, a paper would draw that one's records and links to itself.
        others = papers_identified_by(change.fields.wanted).exclude(pk__in=own_papers(member))
        paper = object_or_successor(Paper, contribution.paper_id)
        return others.exists() or bool(paper and members_left_out(paper, change))
    return True


def accept(contribution: Contribution, editor: User, reply: str = "", action: Action | None = None) -> ChangeSet:
    """Make a waiting change. For a new paper, `action` says whether it is the one that it resembles."""
    with as_one_change(ChangeSet.Kind.EDIT, editor) as writer:
        if (member := member_of(contribution.user)) is None:
            raise RefusedError(f"The account {contribution.user} belongs to no member any more.")
        _apply(writer, contribution, member, editor, action)
        writer.change_set.summary += f", as {member} proposed"
        _record_answer(contribution, writer.change_set, reply, is_accepted=True)
    return writer.change_set


def decline(contribution: Contribution, editor: User, reply: str = "") -> ChangeSet:
    """Turn a waiting change down. Like an acceptance this is in the history, and undoing it makes the change wait."""
    about = f"“{contribution.title}”" if contribution.title else "their profile"
    summary = f"Declined what {member_of(contribution.user) or contribution.user} proposed for {about}"
    with writing(ChangeSet.Kind.EDIT, summary, editor) as writer:
        _record_answer(contribution, writer.change_set, reply, is_accepted=False)
    return writer.change_set


def _record_answer(contribution: Contribution, answer: ChangeSet, reply: str, *, is_accepted: bool) -> None:
    unanswered = Contribution.objects.waiting().filter(pk=contribution.pk)
    if not unanswered.update(answer=answer, reply=reply, is_accepted=is_accepted):
        raise RefusedError("That proposal has been answered already, or its member has changed or withdrawn it.")


def _apply(writer: Writer, contribution: Contribution, member: Author, user: User, action: Action | None) -> None:
    if contribution.kind == Kind.PROFILE:
        change_profile(member, FieldChanges.from_json(contribution.values).wanted, user)
        return
    change = PaperChange.from_json(contribution.values)
    paper = object_or_successor(Paper, contribution.paper_id)
    if contribution.kind == Kind.NEW:
        similar = find_match(change.after, member).similar if action == Action.SAME else None
        paper = (
            join_paper(writer, member, similar, change.after) if similar else add_paper(writer, member, change, action)
        )
        contribution.paper_id = paper.pk
        Contribution.objects.filter(pk=contribution.pk).update(paper_id=paper.pk)
    elif paper is None:
        raise RefusedError(f"“{contribution}” has been deleted. Undo that first, or decline the proposal.")
    elif contribution.kind == Kind.EDIT:
        change_paper(writer, paper, change)
    else:
        link_member(writer, member, paper)
        writer.change_set.summary = f"Gave “{paper}” to {member}"
    if contribution.pdf.name:
        attach(writer, paper, contribution.pdf.name, is_public=change.is_pdf_public)
