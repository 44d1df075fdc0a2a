"""Corrections to topics, projects and categories."""

from collections.abc import Sequence
from typing import TypeVar

from catalog.bibliography.keywords import keyword_key
from catalog.bibliography.refereeing import is_unrefereed_kind
from catalog.bibliography.wording import counted
from catalog.importing.tag_names import category_ids, category_key
from catalog.models import Alias, Category, ChangeSet, Paper, Project, Topic, User
from catalog.store.bulk import insert
from catalog.store.categories import USUAL_CATEGORIES, create_categories
from catalog.store.derived import papers_of
from catalog.store.naming import free_slug
from catalog.store.writing import writing

from .aliases import add_alias, fill_gaps, inherit_aliases
from .errors import RefusedError

Tag = TypeVar("Tag", Topic, Project)


def save_topic(topic: Topic, user: User | None) -> None:
    """Save an edited topic. Its earlier names stay as aliases, so that imports do not undo a renaming."""
    with writing(ChangeSet.Kind.EDIT, f"Edited the topic {topic}", user) as writer:
        topic.is_curated = True
        topic.slug = topic.slug or free_slug(Topic, topic.name)
        writer.save(topic)
        add_alias(topic, Alias.Kind.NAME, keyword_key(topic.name), topic.name)


def hide_tags(tags: Sequence[Tag], user: User | None) -> ChangeSet:
    """Hide topics or projects. Their papers keep them, so that imports do not make them anew."""
    noun = str(tags[0]._meta.verbose_name)
    tags = [tag for tag in tags if not tag.is_hidden]
    if not tags:
        raise RefusedError(f"Nothing was changed: every ticked {noun} is hidden already.")
    with writing(ChangeSet.Kind.EDIT, f"Hid {counted(tags, noun)}", user) as writer:
        for tag in tags:
            tag.is_hidden = True
            _mark_curated(tag)
            writer.save(tag)
    return writer.change_set


def merge_tags(keep: Tag, others: Sequence[Tag], user: User | None) -> ChangeSet:
    """Merge topics or projects into one, which answers to all their names and slugs from then on."""
    model = type(keep)
    ids: list[int] = [other.pk for other in others]
    with writing(ChangeSet.Kind.MERGE, f"Merged {', '.join(map(str, others))} into {keep}", user) as writer:
        papers = papers_of(model, ids)
        writer.watch(model, [keep.pk, *ids])
        writer.watch(Paper, papers)
        column = f"{model._meta.model_name}_id"
        new = papers - papers_of(model, [keep.pk])
        insert(keep.papers.through, ({"paper_id": paper, column: keep.pk} for paper in new))
        for other in others:
            inherit_aliases(keep, other)
            if keep.is_hidden or not other.is_hidden:
                _fill_details(keep, other)
            if isinstance(other, Project):
                for label in (other.name, other.slug, other.grant_number):
                    add_alias(keep, Alias.Kind.NAME, keyword_key(label), label)
        _mark_curated(keep)
        keep.save()
        writer.delete(model, ids)
    return writer.change_set


def _fill_details(keep: Tag, other: Tag) -> None:
    fill_gaps(keep, other, "description", "is_featured", "translations")
    if isinstance(other, Project):
        fill_gaps(keep, other, "funder", "grant_number", "homepage", "picture", "picture_text")
        fill_gaps(keep, other, *(() if keep.first_year or keep.last_year else ("first_year", "last_year")))


def _mark_curated(tag: Topic | Project) -> None:
    """Keep a topic even when it has no papers. A project always stays."""
    if isinstance(tag, Topic):
        tag.is_curated = True


def save_grouping(grouping: Project | Category, user: User | None) -> None:
    """Save a new or edited project or category."""
    with writing(ChangeSet.Kind.EDIT, f"Edited the {grouping._meta.verbose_name} {grouping}", user) as writer:
        if isinstance(grouping, Category) and not grouping.pk and is_unrefereed_kind(grouping.name):
            grouping.is_refereed = False
        grouping.slug = grouping.slug or free_slug(type(grouping), grouping.name)
        writer.save(grouping)


def add_usual_categories(user: User | None) -> ChangeSet:
    """Add those of the usual categories, with their rules, that the catalogue does not have."""
    with writing(ChangeSet.Kind.EDIT, "Added the usual categories", user) as writer:
        present = category_ids()
        if not create_categories(writer, [name for name in USUAL_CATEGORIES if category_key(name) not in present]):
            raise RefusedError("Nothing was changed: the catalogue has all the usual categories.")
    return writer.change_set


def delete_groupings(groupings: Sequence[Project | Category], user: User | None) -> None:
    """Delete projects or categories. Their papers stay."""
    model, ids = type(groupings[0]), [grouping.pk for grouping in groupings]
    summary = f"Deleted the {model._meta.verbose_name} {', '.join(map(str, groupings))}"
    with writing(ChangeSet.Kind.DELETION, summary, user) as writer:
        writer.watch(Paper, papers_of(model, ids))
        writer.delete(model, ids)
