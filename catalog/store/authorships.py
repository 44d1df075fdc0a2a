"""Saving the bylines of Records as Authorships, and creating the Authors that they need."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from catalog.models import Author, Authorship

from .author_index import AUTHOR_COLUMNS, NAME_PARTS, AuthorChange
from .bulk import chunks, insert_values, where_in
from .naming import create_with_slugs
from .other_names import ReplacedNames
from .people import PaperByline, link_people
from .updates import PaperUpdate
from .writing import Writer

_PRINTED = (*NAME_PARTS, "equal_contribution")
_printed = attrgetter(*_PRINTED)


def save_authorships(writer: Writer, updates: Sequence[PaperUpdate]) -> None:
    """Replace the saved papers' Authorships, linking each name to an author who is known or new."""
    stored = [update.saved_id for update in updates if update.stored]
    earlier: dict[int | None, list[Authorship]] = defaultdict(list)
    for row in where_in(Authorship.objects.order_by("role", "position"), "paper", stored):
        earlier[row.paper_id].append(row)
    bylines = [PaperByline(new.record.creators.names, new.chosen_people, earlier.get(new.id, ())) for new in updates]
    links = link_people(bylines)
    new_ids = _save_authors(writer, links.authors)
    for chunk in chunks(stored):
        Authorship.objects.filter(paper_id__in=chunk).delete()
    replaced = ReplacedNames()
    insert_values(
        Authorship,
        ("paper_id", "author_id", "role", "position", "is_inferred", *_PRINTED),
        (
            row
            for update, byline, people in zip(updates, bylines, links.bylines, strict=True)
            for row in _authorships(update, byline.earlier, people, new_ids, replaced)
        ),
    )


def _save_authors(writer: Writer, authors: Sequence[AuthorChange]) -> dict[int, int]:
    """Save the changed and new authors, and map each new one's temporary id to their id in the database."""
    changed = [author for author in authors if author.id > 0]
    writer.watch(Author, [author.id for author in changed])
    for author in changed:
        Author.objects.filter(pk=author.id).update(**dict(zip(AUTHOR_COLUMNS, author.values, strict=True)))
    new = [author for author in authors if author.id < 0]
    stems, rows = [author.slug_stem for author in new], [author.values for author in new]
    ids = create_with_slugs(writer, Author, stems, AUTHOR_COLUMNS, rows)
    return dict(zip((author.id for author in new), ids, strict=True))


def _authorships(
    update: PaperUpdate,
    earlier: Sequence[Authorship],
    people: list[tuple[int, bool]],
    new_ids: dict[int, int],
    replaced: ReplacedNames,
) -> Iterator[tuple[object, ...]]:
    record, paper_id = update.record, update.saved_id
    role = "author" if record.authors.names else "editor"
    if role == "author" or not people:
        # A containing volume's editors are linked to nobody, so a replaced name has to be replaced here.
        for position, name in enumerate(record.editors.names):
            yield paper_id, None, "editor", position, False, *_printed(replaced.shown(name))
    for position, (name, (person, is_inferred)) in enumerate(zip(record.creators.names, people, strict=True)):
        yield paper_id, new_ids.get(person, person), role, position, is_inferred, *_printed(name)
    for row in earlier:
        if row.role == Authorship.Role.CREDITED and all(person != row.author_id for person, _ in people):
            yield paper_id, row.author_id, row.role, row.position, False, *_printed(row.name)
