"""Corrections to people. Each is one change set, and outlasts later imports."""

import re
from collections.abc import Collection, Iterable, Sequence

from django.db.models import Count
from msgspec.structs import replace

from catalog.bibliography.folding import slug_of
from catalog.bibliography.names import Name
from catalog.bibliography.wording import counted
from catalog.models import Alias, Author, Authorship, ChangeSet, Dismissal, Paper, User
from catalog.store.bulk import chunks, where_in
from catalog.store.derived import papers_of
from catalog.store.dismissals import DUPLICATE_AUTHORS, subject_of
from catalog.store.naming import free_keys, free_slug
from catalog.store.records import stored_records
from catalog.store.roster import author_columns, name_columns, numbered_key, replaced_names
from catalog.store.ties import add_credits
from catalog.store.writing import Writer, writing

from .aliases import add_alias, fill_gaps, inherit_aliases
from .errors import RefusedError

Kind = ChangeSet.Kind

_PROFILE = ("orcid", "dblp_pid", "homonym", "homepage", "photo", "is_member", "role", "former_name")


def save_author(
    author: Author, user: User | None, *, spellings: Iterable[Name] | None = None, rekey: bool = False
) -> None:
    """`spellings` replaces the other names that mean this person. `rekey` takes an old name out of citation keys."""
    with writing(Kind.EDIT, f"Edited the author {author}", user) as writer:
        before = Author.objects.filter(pk=author.pk).first()
        for column, value in author_columns(author.name).items():
            setattr(author, column, value)
        author.is_curated = True
        is_renamed = before is not None and before.name_key != author.name_key
        if author.replaces_printed_name:
            author.former_name = ""
        needs_address = author.replaces_printed_name and not re.fullmatch(
            rf"{slug_of(str(author))}(-\d+)?", author.slug
        )
        if before is None or needs_address:
            author.slug = free_slug(Author, str(author))
        writer.save(author)
        if spellings is not None:
            _set_spellings(author, spellings)
        if before and is_renamed:
            _remember_name(author, before)
        if before and before.slug != author.slug:
            add_alias(author, Alias.Kind.SLUG, before.slug)
        if author.replaces_printed_name:
            _replace_as_volume_editor(writer)
            if rekey:
                _rekey(writer, author)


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


def _replace_as_volume_editor(writer: Writer) -> None:
    replaced = replaced_names()
    rows = [row for row in Authorship.objects.filter(author=None) if row.name.key in replaced]
    writer.watch(Paper, (row.paper_id for row in rows))
    for row in rows:
        Authorship.objects.filter(pk=row.pk).update(**name_columns(replaced[row.name.key]))


def _rekey(writer: Writer, author: Author) -> None:
    new = slug_of(author.family).replace("-", "")
    for row in author.authorships.select_related("paper"):
        old, paper = slug_of(row.family).replace("-", ""), row.paper
        if len(old) > 1 and old != new and old in paper.key.lower():
            writer.watch(Paper, [paper.pk])
            add_alias(paper, Alias.Kind.KEY, paper.key.lower())
            wanted = re.sub(old, new, paper.key, flags=re.IGNORECASE)
            (paper.key,) = free_keys([replace(stored_records([paper.pk])[paper.pk], key=wanted)])
            paper.save(update_fields=["key"])


def _shared_paper(authors: Sequence[Author]) -> Paper | None:
    """One that names two of them, and so shows them to be different people."""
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
            _move(writer, other, keep, papers_of(Author, [other.pk]))
            inherit_aliases(keep, other)
            _remember_name(keep, other)
            for column, kind in (("orcid", Alias.Kind.ORCID), ("dblp_pid", Alias.Kind.DBLP)):
                add_alias(keep, kind, getattr(other, column) if getattr(keep, column) else "")
            fill_gaps(keep, other, *_PROFILE, *(() if keep.joined or keep.left else ("joined", "left")))
            writer.delete(Author, [other.pk])
        keep.is_curated = True
        keep.save()
    return writer.change_set


def _move(writer: Writer, source: Author, target: Author, papers: Collection[int]) -> None:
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


def split_author(author: Author, papers: Collection[int], user: User | None, *, to: Author | None = None) -> Author:
    """Give the papers to another person: a new one, named as the papers print it, unless `to` says who."""
    with writing(Kind.SPLIT, f"Split {counted(papers, 'paper')} off {author}", user) as writer:
        rows = list(where_in(author.authorships.all(), "paper", papers))
        if not rows or to == author:
            raise RefusedError("Tick the papers that are someone else's.")
        if to is None:
            name = max((row.name for row in rows), key=lambda name: name.fullness)
            to = Author(**author_columns(name), slug=free_slug(Author, str(name)))
        for person in (author, to):
            person.is_curated = True
            writer.save(person)
        _move(writer, author, to, {row.paper_id for row in rows})
        _dismiss_pairs(writer, [author, to])
    return to


def keep_apart(authors: Sequence[Author], user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"{', '.join(map(str, authors))} are different people", user) as writer:
        _dismiss_pairs(writer, authors)
    return writer.change_set


def _dismiss_pairs(writer: Writer, authors: Sequence[Author]) -> None:
    for subject in {subject_of(one.pk, other.pk) for one in authors for other in authors if one != other}:
        if not Dismissal.objects.filter(kind=DUPLICATE_AUTHORS, subject=subject).exists():
            writer.save(Dismissal(kind=DUPLICATE_AUTHORS, subject=subject))


def confirm_links(author: Author, papers: Collection[int], user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"Confirmed {author} as an author of {counted(papers, 'paper')}", user) as writer:
        writer.watch(Paper, papers)
        author.is_curated = True
        writer.save(author)
        for chunk in chunks(papers):
            author.authorships.filter(paper_id__in=chunk).update(is_inferred=False)
    return writer.change_set


def make_members(authors: Sequence[Author], user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"Marked {counted(authors, 'member')}", user) as writer:
        for author in authors:
            author.is_member = author.is_curated = True
            writer.save(author)
    return writer.change_set


def credit(author: Author, papers: Collection[int], user: User | None) -> ChangeSet:
    with writing(Kind.EDIT, f"Credited {author} with {counted(papers, 'paper')}", user) as writer:
        add_credits(writer, [(paper, author.pk) for paper in papers])
    return writer.change_set
