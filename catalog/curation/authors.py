"""Corrections to people. Each is one change set, and outlasts later imports."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations

from django.db.models import Count
from msgspec.structs import replace

from catalog.bibliography.folding import slug_of
from catalog.bibliography.names import Name
from catalog.bibliography.wording import counted
from catalog.models import Alias, Author, Authorship, ChangeSet, Paper, User
from catalog.store.author_index import author_columns, numbered_key
from catalog.store.bulk import chunks
from catalog.store.derived import papers_of
from catalog.store.dismissals import DUPLICATE_AUTHORS, dismiss, inherit_dismissals, subject_of
from catalog.store.naming import free_keys, free_slug
from catalog.store.other_names import namesakes_of, other_names, with_new_family
from catalog.store.projects_and_credits import add_credits
from catalog.store.reading.records import stored_records
from catalog.store.volume_editors import replace_among_volume_editors
from catalog.store.writing import Writer, writing

from .aliases import add_alias, fill_gaps, inherit_aliases
from .errors import RefusedError

Kind = ChangeSet.Kind

MAX_KEPT_APART = 20
TIME_IN_GROUP = ("joined", "left")
PROFILE = (
    "orcid",
    "dblp_pid",
    "homonym",
    "homepage",
    "photo",
    "is_member",
    "role",
    "former_name",
    "position",
    "bio",
    "links",
    "selection",
    "translations",
)


def save_author(
    author: Author, user: User | None, *, spellings: Iterable[Name] | None = None, rekey: bool = False
) -> None:
    """Save an edited author. `spellings` replaces their other names, and `rekey` takes a replaced name out of keys."""
    with writing(Kind.EDIT, f"Edited the author {author}", user) as writer:
        before = Author.objects.filter(pk=author.pk).first()
        for column, value in author_columns(author.name).items():
            setattr(author, column, value)
        author.is_curated = True
        is_renamed = before is not None and before.name_key != author.name_key
        if before is None:
            author.slug = free_slug(Author, str(author))
        _drop_replaced_name(author)
        writer.save(author)
        if spellings is not None:
            _set_spellings(author, spellings)
        if before and is_renamed:
            _remember_name(author, before)
        if before and before.slug != author.slug:
            add_alias(author, Alias.Kind.SLUG, before.slug)
        if author.replaces_printed_name:
            replace_among_volume_editors(writer, Authorship.objects.all())
            if rekey:
                _rekey(writer, author)


def _drop_replaced_name(author: Author) -> None:
    """Take the old name out of the profile and slug of an author whose new one is to be used everywhere."""
    if author.replaces_printed_name:
        author.former_name = ""
        if not re.fullmatch(rf"{slug_of(str(author))}(-\d+)?", author.slug):
            author.slug = free_slug(Author, str(author))


def _set_spellings(author: Author, spellings: Iterable[Name]) -> None:
    wanted = {name.key: name for name in spellings}
    author.aliases.filter(kind=Alias.Kind.NAME).exclude(label="").exclude(value__in=wanted).delete()
    for key, name in wanted.items():
        add_alias(author, Alias.Kind.NAME, key, name.inverted)


def _remember_name(author: Author, other: Author) -> None:
    if other.name_key != author.name_key:
        add_alias(author, Alias.Kind.NAME, other.name_key, other.name.inverted)
    if other.homonym:
        add_alias(author, Alias.Kind.NAME, numbered_key(replace(other.name, homonym=other.homonym)))


def _rekey(writer: Writer, author: Author) -> None:
    for row in author.authorships.select_related("paper"):
        paper = row.paper
        if (wanted := with_new_family(paper.key, row.name, author.name)) != paper.key:
            writer.watch(Paper, [paper.pk])
            add_alias(paper, Alias.Kind.KEY, paper.key.lower())
            (paper.key,) = free_keys([replace(stored_records([paper.pk])[paper.pk], key=wanted)])
            paper.save(update_fields=["key"])


def left_under_old_name(author: Author) -> list[Author]:
    """Return the other authors who may be this one, and still show the name that was replaced."""
    old_names = [name for owner, name in other_names(replaces_printed_name=True) if owner == author.pk]
    return list({other: None for name in old_names for other in namesakes_of(name, {author.pk})})


def best_first(authors: Sequence[Author]) -> list[Author]:
    """Order authors who are to be merged, so that the one who is best kept comes first."""

    def rank(author: Author) -> tuple[bool, bool, bool, int, int]:
        is_short = author.name.is_abbreviated
        return not author.replaces_printed_name, not author.is_member, is_short, -author.paper_count, author.pk

    return sorted(authors, key=rank)


def _shared_paper(authors: Sequence[Author]) -> Paper | None:
    """Return a paper that names two of the authors, and so shows them to be different people."""
    printed = Authorship.objects.filter(author__in=authors).exclude(role=Authorship.Role.CREDITED)
    twice = printed.values("paper_id").annotate(names=Count("*")).filter(names__gt=1).values("paper_id")
    return Paper.objects.filter(pk__in=twice).first()


def merge_authors(keep: Author, others: Sequence[Author], user: User | None) -> ChangeSet:
    with writing(Kind.MERGE, f"Merged {', '.join(map(str, others))} into {keep}", user) as writer:
        everyone = [keep, *others]
        if shared := _shared_paper(everyone):
            raise RefusedError(f"“{shared}” names two of them, so they are different people or its byline is wrong.")
        writer.watch(Author, (author.pk for author in everyone))
        for other in others:
            move_papers(writer, other, keep, papers_of(Author, [other.pk]))
            inherit_aliases(keep, other)
            inherit_dismissals(writer, keep, other)
            _remember_name(keep, other)
            for column, kind in (("orcid", Alias.Kind.ORCID), ("dblp_pid", Alias.Kind.DBLP)):
                add_alias(keep, kind, getattr(other, column) if getattr(keep, column) else "")
            complete_profile(keep, other)
            keep.replaces_printed_name |= other.replaces_printed_name
            writer.delete(Author, [other.pk])
        keep.is_curated = True
        slug = keep.slug
        _drop_replaced_name(keep)
        keep.save()
        if keep.slug != slug:
            add_alias(keep, Alias.Kind.SLUG, slug)
        if keep.replaces_printed_name:
            replace_among_volume_editors(writer, Authorship.objects.all())
    return writer.change_set


def complete_profile(author: Author, other: Author) -> None:
    """Fill what an author lacks from another record of the same person."""
    fill_gaps(author, other, *PROFILE, *(() if author.joined or author.left else TIME_IN_GROUP))


def move_papers(writer: Writer, source: Author, target: Author, papers: Collection[int]) -> None:
    writer.watch(Paper, papers)
    for chunk in chunks(papers):
        rows = Authorship.objects.filter(paper_id__in=chunk)
        # A byline that names someone makes a credit to them needless.
        for credited, named in ((source, target), (target, source)):
            both = rows.filter(author=named).values("paper_id")
            rows.filter(author=credited, role=Authorship.Role.CREDITED, paper_id__in=both).delete()
        if rows.filter(author=target, paper_id__in=rows.filter(author=source).values("paper_id")).exists():
            raise RefusedError(f"One of these papers names both {source} and {target}.")
        rows.filter(author=source).update(author=target, is_inferred=False)


def keep_apart(authors: Sequence[Author], user: User | None) -> ChangeSet:
    """Record that these authors are different people, so that the review page does not suggest merging them."""
    if not 2 <= len(authors) <= MAX_KEPT_APART:
        raise RefusedError(f"Tick between 2 and {MAX_KEPT_APART} authors.")
    with writing(Kind.EDIT, f"{', '.join(map(str, authors))} are different people", user) as writer:
        for one, other in combinations(authors, 2):
            dismiss(writer, DUPLICATE_AUTHORS, subject_of(one.pk, other.pk))
    return writer.change_set


def confirm_links(author: Author, papers: Collection[int], user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"Confirmed {author} as an author of {counted(papers, 'paper')}", user) as writer:
        writer.watch(Paper, papers)
        author.is_curated = True
        writer.save(author)
        for chunk in chunks(papers):
            author.authorships.filter(paper_id__in=chunk).update(is_inferred=False)
    return writer.change_set


def make_members(authors: Sequence[Author], user: User | None) -> ChangeSet:
    authors = [author for author in authors if not author.is_member]
    if not authors:
        raise RefusedError("Nothing was changed: every ticked author is a member already.")
    with writing(Kind.EDIT, f"Marked {counted(authors, 'member')}", user) as writer:
        for author in authors:
            author.is_member = author.is_curated = True
            writer.save(author)
    return writer.change_set


def credit(author: Author, papers: Collection[int], user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, "", user) as writer:
        count = add_credits(writer, [(paper, author.pk) for paper in papers])
        if not count:
            raise RefusedError(f"Nothing was changed: every ticked paper names or credits {author} already.")
        writer.change_set.summary = f"Credited {author} with {counted(count, 'paper')}"
    return writer.change_set
