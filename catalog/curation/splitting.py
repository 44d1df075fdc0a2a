"""Giving some of an author's papers to someone else, who gets back whatever a mistaken merge took from them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from catalog.bibliography.wording import counted
from catalog.models import Alias, Author, Change, ChangeSet, User
from catalog.store.author_index import author_columns, numbered_key
from catalog.store.derived import papers_of
from catalog.store.dismissals import DUPLICATE_AUTHORS, dismiss, subject_of
from catalog.store.naming import free_slug
from catalog.store.snapshots import snapshot
from catalog.store.writing import writing

from .aliases import add_alias
from .authors import PROFILE, TIME_IN_GROUP, complete_profile, move_papers
from .errors import RefusedError


class _MergedAway(NamedTuple):
    """An author who was merged into the one that is now being split."""

    removal: Change  # Its `before` is the person as they were.
    papers: set[int]  # The ids of their papers that the author being split still has.
    other_papers: set[int]  # The ids of the rest of their papers.

    def successor(self) -> Author | None:
        """Return the author of their name to whom an earlier split has given some of their papers."""
        namesakes = Author.objects.filter(name_key=self.removal.before["name_key"], is_curated=True)
        return namesakes.filter(authorships__paper__in=self.other_papers).order_by("id").first()

    def as_author(self) -> Author:
        columns = {name: value for name, value in self.removal.before.items() if name != "aliases"}
        return Author(pk=self.removal.object_id, **columns)


def split_author(author: Author, papers: Collection[int], user: User | None, *, to: Author | None = None) -> Author:
    """Give the papers to another person, a new one unless `to` says who. Return whoever has them afterwards."""
    with writing(ChangeSet.Kind.SPLIT, "", user) as writer:
        own = papers_of(Author, [author.pk])
        ticked = moving = own.intersection(papers)
        if not ticked or to == author:
            raise RefusedError("Tick the papers that are someone else's.")
        merged_away = list(_merged_into(author, own))
        if to is None and any(merged.papers == own - ticked for merged in merged_away):
            # The ticked papers are those that this author had before a merge, so it is the others that are to leave.
            moving = ticked if any(merged.papers <= ticked for merged in merged_away) else own - ticked
        returning = [merged for merged in merged_away if merged.papers <= moving]
        if to is None and returning and (successor := returning[0].successor()) != author:
            to = successor
        writer.change_set.summary = f"Split {counted(moving, 'paper')} off {author}"
        writer.watch(Author, [author.pk, to.pk] if to else [author.pk])
        for merged in returning:
            _take_from_heir(author, merged)
        other = to or (returning[0].as_author() if returning else _named_as_printed(author, moving))
        for merged in returning:
            complete_profile(other, merged.as_author())
        _drop_taken_identifiers(other, author)
        for person in (author, other):
            person.is_curated = True
            writer.save(person)
        move_papers(writer, author, other, moving)
        _hand_over_aliases(author, other, returning)
        dismiss(writer, DUPLICATE_AUTHORS, subject_of(author.pk, other.pk))
    return other if moving == ticked else author


def _merged_into(author: Author, papers: set[int]) -> Iterator[_MergedAway]:
    """Yield the people who were merged into an author, the latest first."""
    slugs = list(author.aliases.filter(kind=Alias.Kind.SLUG).values_list("value", flat=True))
    merges = Change.objects.filter(change_set__kind=ChangeSet.Kind.MERGE, change_set__undone_by=None)
    for removal in merges.filter(model="author", after__isnull=True, before__slug__in=slugs).order_by("-id"):
        had = {
            change.object_id
            for change in merges.filter(change_set=removal.change_set_id, model="paper")
            for row in (*change.before.get("authorships", ()), *change.before.get("credits", ()))
            if row["author_id"] == removal.object_id
        }
        if had & papers and not Author.objects.filter(pk=removal.object_id).exists():
            yield _MergedAway(removal, had & papers, had - papers)


def _named_as_printed(author: Author, papers: set[int]) -> Author:
    printed = [row.name for row in author.authorships.all() if row.paper_id in papers]
    name = max(printed, key=lambda name: name.fullness)
    return Author(**author_columns(name), slug=free_slug(Author, str(name)))


def _take_from_heir(heir: Author, merged: _MergedAway) -> None:
    """Empty the fields that the merge filled from this person, unless they have been edited since."""
    filling = merged.removal.change_set.changes.filter(model="author", object_id=heir.pk).first()
    if filling is None or filling.after is None:
        return
    now = snapshot(Author, [heir.pk])[heir.pk]
    for name in filling.after.keys() & {*PROFILE, *TIME_IN_GROUP}:
        if filling.after[name] == merged.removal.before[name] == now[name]:
            setattr(heir, name, filling.before[name])
    if filling.after.get("replaces_printed_name") and merged.removal.before["replaces_printed_name"]:
        heir.replaces_printed_name = False
        heir.former_name = heir.former_name or filling.before.get("former_name", "")


def _drop_taken_identifiers(other: Author, author: Author) -> None:
    """Clear the identifiers that an editor has given to someone else since the merge."""
    strangers = Author.objects.exclude(pk__in=[author.pk, other.pk or 0])
    for column in ("orcid", "dblp_pid"):
        value = getattr(other, column)
        if value == getattr(author, column) or strangers.filter(**{column: value}).exists():
            setattr(other, column, "")


def _hand_over_aliases(author: Author, other: Author, returning: list[_MergedAway]) -> None:
    """Move to `other` the slugs, identifiers and spellings that are theirs. Both keep a spelling that both print."""
    moving: set[tuple[str, str]] = {(Alias.Kind.NAME, row.name.key) for row in other.authorships.all()}
    for merged in returning:
        former = merged.as_author()
        moving |= {(row["kind"], row["value"]) for row in merged.removal.before["aliases"]}
        moving |= {(Alias.Kind.SLUG, former.slug), (Alias.Kind.ORCID, former.orcid), (Alias.Kind.DBLP, former.dblp_pid)}
        moving |= {
            (Alias.Kind.NAME, key)
            for key in (former.name_key, numbered_key(replace(former.name, homonym=former.homonym)))
        }
    still_printed = {row.name.key for row in author.authorships.all()}
    own_values = {other.slug, other.name_key, other.orcid, other.dblp_pid}
    for alias in [alias for alias in author.aliases.all() if (alias.kind, alias.value) in moving]:
        if alias.kind != Alias.Kind.NAME or alias.value not in still_printed:
            alias.delete()
        if alias.value not in own_values:
            add_alias(other, alias.kind, alias.value, alias.label)
