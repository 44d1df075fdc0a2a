"""Corrections to topics and projects."""

from collections.abc import Sequence

from catalog.bibliography.keywords import keyword_key
from catalog.bibliography.wording import counted
from catalog.models import Alias, ChangeSet, Paper, Project, Topic, User
from catalog.store.bulk import insert
from catalog.store.derived import papers_of
from catalog.store.naming import free_slug
from catalog.store.writing import writing

from .aliases import add_alias, inherit_aliases
from .errors import RefusedError


def save_topic(topic: Topic, user: User | None) -> None:
    """Save an edited topic. Its earlier names stay as aliases, so that imports do not undo a renaming."""
    with writing(ChangeSet.Kind.EDIT, f"Edited the topic {topic}", user) as writer:
        topic.is_curated = True
        topic.slug = topic.slug or free_slug(Topic, topic.name)
        writer.save(topic)
        add_alias(topic, Alias.Kind.NAME, keyword_key(topic.name), topic.name)


def hide_topics(topics: Sequence[Topic], user: User | None) -> ChangeSet:
    topics = [topic for topic in topics if not topic.is_hidden]
    if not topics:
        raise RefusedError("Nothing was changed: every ticked topic is hidden already.")
    with writing(ChangeSet.Kind.EDIT, f"Hid {counted(topics, 'topic')}", user) as writer:
        for topic in topics:
            topic.is_hidden = topic.is_curated = True
            writer.save(topic)
    return writer.change_set


def merge_topics(keep: Topic, others: Sequence[Topic], user: User | None) -> ChangeSet:
    with writing(ChangeSet.Kind.MERGE, f"Merged {', '.join(map(str, others))} into {keep}", user) as writer:
        ids = [other.pk for other in others]
        papers = papers_of(Topic, ids)
        writer.watch(Topic, [keep.pk, *ids])
        writer.watch(Paper, papers)
        new = papers - papers_of(Topic, [keep.pk])
        insert(Paper.topics.through, ({"paper_id": paper, "topic_id": keep.pk} for paper in new))
        for other in others:
            inherit_aliases(keep, other)
        keep.is_curated = True
        keep.save()
        writer.delete(Topic, ids)
    return writer.change_set


def save_project(project: Project, user: User | None) -> None:
    with writing(ChangeSet.Kind.EDIT, f"Edited the project {project}", user) as writer:
        project.slug = project.slug or free_slug(Project, project.name)
        writer.save(project)


def delete_projects(projects: Sequence[Project], user: User | None) -> None:
    with writing(ChangeSet.Kind.DELETION, f"Deleted the project {', '.join(map(str, projects))}", user) as writer:
        writer.watch(Paper, papers_of(Project, [project.pk for project in projects]))
        writer.delete(Project, [project.pk for project in projects])
