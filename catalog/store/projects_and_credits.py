"""Adding papers to projects, and crediting them to members whom their byline omits. A Record holds neither."""

from collections import defaultdict
from collections.abc import Collection

from catalog.models import Author, Authorship, Paper

from .author_index import name_columns
from .bulk import insert, where_in
from .updates import MANUAL
from .writing import Writer

Pair = tuple[int, int]  # A paper's id, and a project's or an author's.


def add_projects(writer: Writer, pairs: Collection[Pair]) -> None:
    papers = {paper for paper, _ in pairs}
    writer.watch(Paper, papers)
    through = Paper.projects.through
    present = set(where_in(through.objects.values_list("paper_id", "project_id"), "paper", papers))
    insert(through, ({"paper_id": paper, "project_id": project} for paper, project in sorted(set(pairs) - present)))


def add_credits(writer: Writer, pairs: Collection[Pair]) -> int:
    """Add the credits and return their number. Nobody is credited with a paper that names them already."""
    papers = {paper for paper, _ in pairs}
    writer.watch(Paper, papers)
    authors = Author.objects.in_bulk({author for _, author in pairs})
    wanted, next_position = set(pairs), defaultdict[int, int](int)
    rows = Authorship.objects.values_list("paper_id", "author_id", "role", "position")
    for paper, author, role, position in where_in(rows, "paper", papers):
        wanted.discard((paper, author))
        if role == Authorship.Role.CREDITED:
            next_position[paper] = max(next_position[paper], position + 1)
    credits = []
    for paper, author in sorted(wanted):
        place = {"paper_id": paper, "author_id": author, "role": "credited", "position": next_position[paper]}
        credits.append(name_columns(authors[author].name) | place)
        next_position[paper] += 1
    insert(Authorship, credits)
    return len(credits)


def inherit_from_preprints(writer: Writer, preprint_ids: Collection[int]) -> None:
    """Copy the projects and credits of newly linked preprints to their published versions.

    A hidden preprint gives nothing, and what an editor has set on the published version stays as it is.
    """
    preprints = Paper.objects.public().filter(published_version__isnull=False)
    columns = ("published_version", "published_version__origins")
    in_projects = preprints.filter(projects__isnull=False).values_list(*columns, "projects")
    credited = preprints.filter(authorships__role=Authorship.Role.CREDITED).values_list(*columns, "authorships__author")
    for name, rows, add in (("projects", in_projects, add_projects), ("credits", credited, add_credits)):
        found = where_in(rows, "id", preprint_ids)
        add(writer, [(paper, other) for paper, origins, other in found if origins.get(name) != MANUAL])
