"""The catalogue as a group file, with public data only. It names no pictures, since it cannot carry them."""

from collections.abc import Iterable
from datetime import date
from typing import Any, TypeVar

import msgspec
import tomli_w
from django.db.models import Model, QuerySet

from catalog.bibliography.keywords import keyword_key
from catalog.browsing.lookups import by_slug
from catalog.importing.choices import Meaning, Rules, Target
from catalog.importing.group import schema
from catalog.importing.members import Members
from catalog.importing.tag_names import project_ids
from catalog.models import Alias, Author, Authorship, Category, Paper, Project, SiteSettings, Source, Topic

T = TypeVar("T", bound=schema.Table)


def group_file() -> str:
    members = sorted(
        Author.objects.members(), key=lambda each: (each.position is None, each.position, -each.paper_count)
    )
    topics = Topic.objects.public().exclude(description="", is_featured=False, translations={}).order_by("slug")
    with_texts = Paper.objects.public().exclude(picture_text="").order_by("key")
    content = schema.GroupFile(
        group=_table(schema.Group, SiteSettings.current()),
        members=[_member(member) for member in members],
        projects=[_project(project) for project in Project.objects.public().order_by("slug")],
        topics=[_table(schema.TopicTable, topic) for topic in topics],
        categories=[_category(category) for category in Category.objects.in_order()],
        papers=[_table(schema.PaperTable, paper) for paper in with_texts],
        rules=_rules(),
    )
    tables = {name: value for name, value in msgspec.to_builtins(content, builtin_types=[date]).items() if value}
    return tomli_w.dumps({"group": {}} | tables, multiline_strings=True)


def _table(table: type[T], obj: Model, **more: Any) -> T:
    """Return the table with those of the object's fields that differ from a new one's."""
    columns = {each.name: each for each in obj._meta.concrete_fields if each.name not in schema.PICTURE_KEYS}
    values = {name: getattr(obj, name) for name in table.__struct_fields__ if name in columns}
    return table(**{name: value for name, value in values.items() if value != columns[name].get_default()} | more)


def _keys(papers: QuerySet[Paper]) -> list[str]:
    return list(papers.filter(is_hidden=False).order_by("key").values_list("key", flat=True))


def _project(project: Project) -> schema.ProjectTable:
    return _table(schema.ProjectTable, project, papers=_keys(project.papers.all()))


def _category(category: Category) -> schema.CategoryTable:
    # A file that does not say whether it is refereed leaves that to the category's name.
    return _table(schema.CategoryTable, category, papers=_keys(category.papers.all()), is_refereed=category.is_refereed)


def _member(member: Author) -> schema.Member:
    selected = by_slug(Paper.objects.public(), member.selection)
    spellings = member.aliases.filter(kind=Alias.Kind.NAME).exclude(label="").order_by("label")
    credited = Paper.objects.filter(authorships__author=member, authorships__role=Authorship.Role.CREDITED)
    return _table(
        schema.Member,
        member,
        name=member.name.inverted,
        spellings=[] if member.replaces_printed_name else list(spellings.values_list("label", flat=True)),
        links=_links(member) or None,
        selected=[selected[slug].key for slug in member.selection if slug in selected] or None,
        credited=_keys(credited),
    )


def _links(member: Author) -> dict[str, str]:
    """Return a member's links by label. One without a label of its own goes by its URL."""
    links: dict[str, str] = {}
    for label, url in member.links:
        links[label if label and label not in links else url] = url
    return links


def _rules() -> schema.ImportRules:
    """Return the field mappings of all uploaded files, without the values that are private or hidden."""
    rules, members = schema.ImportRules(), Members()
    for stored in Source.objects.filter(kind=Source.Kind.UPLOAD).order_by("id").values_list("rules", flat=True):
        own = Rules.from_json(stored)
        rules.fields |= {name: Target(target) for name, target in own.mappings.items()}
        for name, meanings in own.values.items():
            rules.values.setdefault(name, {}).update(_public_meanings(meanings, members))
    return rules


def _public_meanings(meanings: dict[str, str], members: Members) -> Iterable[tuple[str, str]]:
    public = set(Project.objects.public().values_list("id", flat=True))
    projects = {key for key, id_ in project_ids().items() if id_ in public}
    topics = set(map(keyword_key, Topic.objects.public().values_list("name", flat=True)))
    for key, text in sorted(meanings.items()):
        meaning, _, slug = text.partition(":")
        if (member := slug and members.with_slug(slug)) and not member.replaces_printed_name:
            yield key, f"{Meaning.MEMBER}: {member.name.inverted}"
        elif meaning == Meaning.CATEGORY or key in {Meaning.PROJECT: projects, Meaning.TOPIC: topics}.get(
            Meaning(meaning), ()
        ):
            yield key, meaning
