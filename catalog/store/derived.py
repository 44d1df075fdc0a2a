"""Data derived from the papers and stored so that pages need not compute it: counts, flags and the search index."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db.models import Count, Exists, Model, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from catalog.models import Author, Authorship, Category, Change, Paper, PdfContents, Project, Topic, Venue

from . import datestamps, search
from .bulk import selections, where_in
from .snapshots import State
from .sql import Joined, ids_in
from .traits import refresh_all_traits, refresh_traits

IdsByModel = dict[type[Model], set[int]]

# For each model: the table that links it to papers, its column there, and the paper's column.
_LINK_TABLES: dict[type[Model], tuple[type[Model], str, str]] = {
    Author: (Authorship, "author_id", "paper_id"),
    Venue: (Paper, "venue_id", "id"),
    Category: (Paper, "filed_under_id", "id"),
    Topic: (Paper.topics.through, "topic_id", "paper_id"),
    Project: (Paper.projects.through, "project_id", "paper_id"),
}
_PARTS = {Author: "authorships", Topic: "topics", Project: "projects"}
# A change to any of these shows in the search index of the object's papers.
_SEARCHED = {"family", "given", "particle", "former_name", "replaces_printed_name", "name", "short_name", "aliases",
             "is_hidden", "grant_number"}  # fmt: skip
# And a change to any of these shows in the records of its papers that libraries harvest.
_HARVESTED = {"family", "given", "particle", "suffix", "is_organisation", "replaces_printed_name", "name", "is_hidden"}


def related_objects(papers: Collection[State]) -> IdsByModel:
    """Return the ids of the authors, venues and tags that these snapshots of papers refer to."""
    objects: IdsByModel = {Venue: {state["venue_id"] for state in papers}}
    for model, part in _PARTS.items():
        _, column, _ = _LINK_TABLES[model]
        objects[model] = {row[column] for state in papers for row in state[part]}
    objects[Author] |= {row["author_id"] for state in papers for row in state["credits"]}
    return {model: {id_ for id_ in ids if id_} for model, ids in objects.items()}


def papers_of(model: type[Model], ids: Iterable[int]) -> set[int]:
    table, column, paper = _LINK_TABLES[model]
    return set(where_in(table._base_manager.values_list(paper, flat=True), column, ids))


def unused(model: type[Model], ids: Collection[int]) -> set[int]:
    if model in (Project, Category) or not ids:  # Only editors make these, so an empty one is intended.
        return set()
    rows = model._base_manager.filter(~Exists(_links_to_papers(model)), is_curated=False)
    rows = rows.filter(workshops=None) if model is Venue else rows
    return set(where_in(rows.values_list("id", flat=True), "id", ids))


def parents_of(model: type[Model], ids: Collection[int]) -> set[int]:
    parents = Venue.objects.exclude(parent=None).values_list("parent_id", flat=True)
    return {id_ for id_ in where_in(parents, "id", ids) if id_} if model is Venue else set()


def refresh(changes: Collection[Change], created: Mapping[type[Model], set[int]], before: Collection[State]) -> None:
    """Update the derived data after a write. `before` holds the earlier states of the papers that may have changed."""
    papers, renamed, restamped = set(created.get(Paper, ())), set(), set()
    objects, changed_authors = related_objects(before), set(created.get(Author, ()))
    objects[Category] = set(Category.objects.values_list("id", flat=True))  # They are few, and rules move papers.
    for change in changes:
        if change.model == "paper" and change.before.keys() - {"received", "origins"}:
            papers.add(change.object_id)
        if change.model == "author":
            changed_authors.add(change.object_id)
        for model in _LINK_TABLES:
            if change.model == model.__name__.lower():
                objects[model] |= {change.object_id, change.before.get("parent_id") or change.object_id}
                renamed |= papers_of(model, [change.object_id]) if change.before.keys() & _SEARCHED else set()
                restamped |= papers_of(model, [change.object_id]) if change.before.keys() & _HARVESTED else set()
    versions = Paper.objects.exclude(published_version=None).values_list("id", "published_version_id")
    related = {id_ for pair in versions if papers.intersection(pair) for id_ in pair if id_}
    related |= {state["published_version_id"] for state in before if state["published_version_id"]}
    has_successor = Exists(Paper.objects.public().filter(pk=OuterRef("published_version_id")))
    is_listed = Q(is_hidden=False) & ~has_successor
    for selection in selections("id", papers | related):
        Paper.objects.filter(selection).exclude(is_listed=is_listed).update(is_listed=is_listed)
    for selection in selections("id", papers - created.get(Paper, set())):
        Paper.objects.filter(selection).update(updated_at=timezone.now())
    if created.get(Category) or any(change.model == "category" for change in changes):
        refresh_all_traits()
    else:
        of_other_kind = [change.object_id for change in changes if change.model == "venue" and "kind" in change.before]
        refresh_traits(papers | related | papers_of(Venue, of_other_kind))
    for model, (table, column, paper) in _LINK_TABLES.items():
        linked = [table._base_manager.filter(selection) for selection in selections(paper, papers | related)]
        current = ids_in(*(rows.aggregate(ids=Joined(column))["ids"] for rows in linked))
        _count(model, objects[model].union(current, created.get(model, ())))
    search.refresh_index(papers | related | renamed)
    search.refresh_names(changed_authors)
    datestamps.stamp(papers | related | restamped)  # Last, since a harvest until the commit would not see the change.


def uncovered_preprints(changes: Collection[Change]) -> list[str]:
    """Return the titles of the preprints that are to be listed again, since their published version has gone."""
    of_papers = [change for change in changes if change.model == "paper"]
    gone = {change.object_id for change in of_papers if change.before.get("is_hidden") is False}
    unlinked = [change.object_id for change in of_papers if change.before.get("published_version_id") in gone]
    waiting = Paper.objects.public().filter(is_listed=False).values_list("title_text", flat=True)
    return [
        *where_in(waiting, "published_version", gone),
        *where_in(waiting.filter(published_version=None), "id", unlinked),
    ]


def rebuild() -> None:
    """Recompute all derived data, for when the tables were filled by other means than `writing()`."""
    models: list[type[Model]] = [Paper, *_LINK_TABLES]
    search.empty_index()
    search.index_pdf_texts(PdfContents.objects.iterator(50))
    refresh([], {model: set(model._base_manager.values_list("id", flat=True)) for model in models}, [])


def _links_to_papers(model: type[Model], **paper_filter: bool) -> "QuerySet[Any]":
    table, column, _ = _LINK_TABLES[model]
    prefix = "" if table is Paper else "paper__"
    filters = {f"{prefix}{name}": value for name, value in paper_filter.items()}
    return table._base_manager.filter(**{column: OuterRef("pk")}, **filters)


def _count(model: type[Model], ids: set[int]) -> None:
    _, column, _ = _LINK_TABLES[model]
    listed = _links_to_papers(model, is_listed=True).values(column).annotate(count=Count("*")).values("count")
    values: dict[str, Any] = {"paper_count": Coalesce(Subquery(listed), 0)}
    if model in (Author, Venue):
        values["has_public_paper"] = Exists(_links_to_papers(model, is_hidden=False))
    if model is Venue:
        values["has_public_paper"] |= Exists(Paper.objects.public().filter(venue__parent=OuterRef("pk")))
    for selection in selections("id", ids | parents_of(model, ids)):
        model._base_manager.filter(selection).update(**values)
