"""Records' bylines as Authorships, and the Authors that they bring."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from catalog.bibliography.names import Name
from catalog.models import Author, Authorship
from catalog.runtime.cores import meanwhile

from .bulk import Row, chunks, insert, where_in
from .naming import create_named
from .people import Credits, Links, link_people, roster_for
from .roster import replaced_names
from .updates import PaperUpdate
from .writing import Writer


@contextmanager
def saving_bylines(writer: Writer, updates: Sequence[PaperUpdate]) -> Iterator[None]:
    """The people are found while the block runs. By its end every paper must have an id."""
    stored = [update.saved_id for update in updates if update.stored]
    earlier: dict[int | None, list[Authorship]] = defaultdict(list)
    for row in where_in(Authorship.objects.order_by("role", "position"), "paper", stored):
        earlier[row.paper_id].append(row)
    bylines = [Credits(u.record.creators.names, u.chosen_people, earlier.get(u.id, ())) for u in updates]
    roster = roster_for(bylines)
    with meanwhile(lambda: link_people(roster, bylines), Links, is_long=len(updates) > 2000) as found:
        yield
        links = found()
    new_ids = _save_authors(writer, links.authors)
    for chunk in chunks(stored):
        Authorship.objects.filter(paper_id__in=chunk).delete()
    replaced = replaced_names()
    insert(
        Authorship,
        (
            row
            for update, byline, people in zip(updates, bylines, links.bylines, strict=True)
            for row in _authorships(update, byline.earlier, people, new_ids, replaced)
        ),
    )


def _save_authors(writer: Writer, authors: dict[int, tuple[str, Row]]) -> dict[int, int]:
    """Gives each new author's id by the one that stood in for it."""
    changed = {id_: columns for id_, (_, columns) in authors.items() if id_ > 0}
    writer.watch(Author, changed)
    for id_, columns in changed.items():
        Author.objects.filter(pk=id_).update(**columns)
    new = {id_: author for id_, author in authors.items() if id_ < 0}
    ids = create_named(writer, Author, [name for name, _ in new.values()], (columns for _, columns in new.values()))
    return dict(zip(new, ids, strict=True))


def _authorships(
    update: PaperUpdate,
    earlier: Sequence[Authorship],
    people: list[tuple[int, bool]],
    new_ids: dict[int, int],
    replaced: dict[str, Name],
) -> Iterator[Row]:
    record, paper_id = update.record, update.saved_id
    role = "author" if record.authors else "editor"
    if role == "author" or not people:
        # A containing volume's editors are linked to nobody, so a replaced name has to be replaced here.
        for position, name in enumerate(record.editors):
            yield _row(paper_id, None, "editor", position, replaced.get(name.key, name) if replaced else name)
    for position, (name, (person, is_inferred)) in enumerate(zip(record.creators.names, people, strict=True)):
        yield _row(paper_id, new_ids.get(person, person), role, position, name, is_inferred)
    for row in earlier:
        if row.role == Authorship.Role.CREDITED and all(person != row.author_id for person, _ in people):
            yield _row(paper_id, row.author_id, row.role, row.position, row.name)


def _row(paper_id: int, author_id: int | None, role: str, position: int, name: Name, is_inferred: bool = False) -> Row:
    """In one literal, without `name_columns`, since a large import makes tens of thousands."""
    return {
        "paper_id": paper_id,
        "author_id": author_id,
        "role": role,
        "position": position,
        "family": name.family,
        "given": name.given,
        "particle": name.particle,
        "suffix": name.suffix,
        "is_organisation": name.is_organisation,
        "equal_contribution": name.equal_contribution,
        "is_inferred": is_inferred,
    }
