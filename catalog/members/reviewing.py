"""A waiting change as an editor sees it: held against the catalogue as it is now, and not as the member saw it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from catalog.bibliography.record_json import fingerprint
from catalog.bibliography.wording import field_label, value_text
from catalog.models import Author, Contribution, Paper
from catalog.store.successors import object_or_successor

from .changes import NO_PAPER, FieldChanges, PaperChange, values_of
from .matching import PAPER_IDENTIFIERS, find_match, papers_identified_by
from .ownership import member_of, owns, position_in
from .papers import as_member_sees, members_left_out, name_to_link, pdf_key
from .profiles import profile_of

Kind = Contribution.Kind

_PROFILE_LABELS = {"orcid": "ORCID iD", "dblp_pid": "dblp pid", "homepage": "Home page", "selection": "Selected papers"}


@dataclass(slots=True)
class Review:
    """What accepting a contribution would do."""

    contribution: Contribution
    member: Author | None
    paper: Paper | None = None  # The paper that it would change.
    similar: Paper | None = None  # A paper that a new one may duplicate.
    differences: list[tuple[str, str, str]] = field(default_factory=list)  # A label, the value now, and the new one.
    remarks: list[str] = field(default_factory=list)
    has_photo: bool = False
    can_be_accepted: bool = True

    @property
    def token(self) -> str:
        """Changes with what the editor is shown, so that no answer is taken for another question."""
        papers = [paper and paper.pk for paper in (self.paper, self.similar)]
        return f"{self.contribution.pk}-{fingerprint(repr((papers, self.differences, self.remarks)))}"


def review_of(contribution: Contribution) -> Review:
    review = Review(contribution, member := member_of(contribution.user))
    if member is None:
        review.remarks.append("This account belongs to no member any more.")
        review.can_be_accepted = False
    elif contribution.kind == Kind.PROFILE:
        changes = FieldChanges.from_json(contribution.values)
        _compare(review, changes, profile_of(member))
        review.has_photo = bool(changes.wanted.get("photo"))
    else:
        _review_paper(review, member, PaperChange.from_json(contribution.values))
    if not contribution.user.is_active:
        review.remarks.append("This account has been switched off since.")
    return review


def _review_paper(review: Review, member: Author, change: PaperChange) -> None:
    contribution = review.contribution
    if contribution.kind == Kind.NEW:
        _review_new_paper(review, member, change)
    elif (paper := object_or_successor(Paper, contribution.paper_id)) is None:
        review.remarks.append("The paper has been deleted since.")
        review.can_be_accepted = False
    else:
        review.paper = paper
        if paper.pk != contribution.paper_id:
            review.remarks.append(f"“{contribution.title}” has been merged into this paper since.")
        if contribution.kind == Kind.CLAIM:
            review.remarks.append(_how_linked(member, paper))
        else:
            _review_edit(review, member, paper, change)
    if contribution.pdf:
        review.differences.append(("New PDF", "", "public" if change.is_pdf_public else "private"))


def _review_new_paper(review: Review, member: Author, change: PaperChange) -> None:
    match = find_match(change.after, member)
    review.paper, review.similar = match.same, match.similar
    review.differences = [
        (field_label(name), "", value_text(value))
        for name, value in values_of(change.after).items()
        if name == "type" or value != getattr(NO_PAPER, name)
    ]
    if match.same:
        state = "as a hidden paper, which stays hidden" if match.same.is_hidden else "already"
        review.remarks += [f"The catalogue has it {state}. Accepting fills its gaps.", _how_linked(member, match.same)]
    elif position_in(change.after.creators, member) is None:
        review.remarks.append(f"The byline does not name {member}, who would be credited with it.")
    if match.was_deleted:
        review.remarks.append("An editor has deleted or rejected this work before.")
    review.remarks += [f"It would be linked to its other version, “{paper}”." for paper in match.versions]


def _review_edit(review: Review, member: Author, paper: Paper, change: PaperChange) -> None:
    _compare(review, change.fields, values_of(as_member_sees(paper)))
    for pdf in paper.attachments.all():
        if change.public_pdfs.get(pdf_key(pdf)) == pdf.is_hidden:
            review.differences.append((str(pdf), *(("private", "public") if pdf.is_hidden else ("public", "private"))))
    if not owns(member, paper.pk):
        review.remarks.append(f"The paper is no longer linked to {member}.")
    review.remarks += [
        f"The byline would no longer name the member {each}." for each in members_left_out(paper, change)
    ]
    for name in PAPER_IDENTIFIERS:
        if other := papers_identified_by({name: change.fields.wanted.get(name)}).exclude(pk=paper.pk).first():
            review.remarks.append(f"“{other}” has this {field_label(name)} too.")


def _how_linked(member: Author, paper: Paper) -> str:
    if owns(member, paper.pk):
        return f"It is linked to {member} already."
    if row := name_to_link(member, paper):
        other = f"the {'member' if row.author and row.author.is_member else 'author'} {row.author}"
        return f"The name “{row}” would pass from {other} to the member {member}."
    return f"The byline does not name {member}, who would be credited with it."


def _compare(review: Review, changes: FieldChanges, stored: Mapping[str, Any]) -> None:
    for name, value in changes.wanted.items():
        label = _PROFILE_LABELS.get(name) or field_label(name)
        if value != stored.get(name, value):  # The site may have dropped the language of a text.
            review.differences.append((label, _text(name, stored[name]), _text(name, value)))
        if name in changes.overtaken(stored):
            was = _text(name, changes.before[name])
            review.remarks.append(f"“{label}” has changed since this was proposed. It was “{was[:200]}” then.")


def _text(name: str, value: Any) -> str:
    if name == "selection":
        titles = dict(Paper.objects.filter(slug__in=value).values_list("slug", "title_text"))
        return "; ".join(titles.get(slug, slug) for slug in value)
    if isinstance(value, list):
        return "; ".join(" ".join(link).strip() for link in value)
    return value.rpartition("/")[2] if name == "photo" else value_text(value)
