"""What a group file and an import's pictures would change. This writes nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from django.core.files.base import ContentFile
from django.db.models import Model, Q
from django.db.models.functions import Lower

from catalog.bibliography.keywords import keyword_key
from catalog.bibliography.refereeing import is_unrefereed_kind
from catalog.bibliography.wording import counted
from catalog.importing.choices import Meaning, Target
from catalog.importing.matching import PlannedPaper
from catalog.importing.members import BY_NAME, Members, People
from catalog.importing.tag_names import category_ids, category_key, project_ids
from catalog.models import Alias, Author, Category, Paper, PaperAlias, Project, Received, SiteSettings, Topic
from catalog.models.translations import WithTranslations
from catalog.store.bulk import where_in
from catalog.store.topics import known_topics
from catalog.store.updates import MANUAL

from .pictures import PICTURE_FIELD, Pictures
from .schema import PICTURE_KEYS, CategoryTable, GroupFile, Member, Table, name_of, plain_values


class Edit(NamedTuple):
    """An object, which may be new, with the table that describes it and the values in which they differ."""

    obj: Any
    table: Table
    values: dict[str, Any]


@dataclass(slots=True)
class GroupPlan:
    file: GroupFile | None = None
    edits: list[Edit] = field(default_factory=list)
    pictures_by_key: "dict[str, ContentFile[bytes]]" = field(default_factory=dict)
    pictures: "list[tuple[PlannedPaper | int, ContentFile[bytes]]]" = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.file or self.pictures)


def rule_changes(group_file: GroupFile | None) -> dict[str, Any]:
    """Return the file's rules as `Rules.changed` takes them."""
    if group_file is None:
        return {}
    rules = group_file.rules
    values = {
        name.lower(): {keyword_key(value): _meaning(text) for value, text in meanings.items()}
        for name, meanings in rules.values.items()
    }
    mappings = dict.fromkeys(values, Target.BY_VALUE.value) | {
        name.lower(): to.value for name, to in rules.fields.items()
    }
    given = {"leave_out": rules.leave_out, "hide": rules.hide, "base_url": rules.base_url}
    return {"mappings": mappings, "values": values} | {
        name: value for name, value in given.items() if value is not None
    }


def _meaning(text: str) -> str:
    meaning, _, name = text.partition(":")
    return f"{Meaning.MEMBER}:{BY_NAME}{name.strip()}" if name else meaning


def plan_group(group_file: GroupFile | None, pictures: Pictures, people: People, members: Members) -> GroupPlan:
    """Return the edits that a group file makes, and enrol its members."""
    plan = GroupPlan(group_file)
    if group_file is None:
        return plan
    if all(member.position is None for member in group_file.members):
        for position, member in enumerate(group_file.members, 1):
            member.position = position
    missing: list[str] = []
    for obj, table in _objects(group_file, people):
        values = plain_values(table)
        if isinstance(obj, WithTranslations) and "translations" in values:
            values["translations"] = obj.translations_with(values["translations"])
        if isinstance(obj, Category) and not obj.pk:
            position = group_file.categories.index(cast(CategoryTable, table)) + 1
            values = {"position": position, "is_refereed": not is_unrefereed_kind(values["name"])} | values
        if isinstance(obj, Author):
            members.enrol(obj)
        elif obj.pk and not isinstance(obj, SiteSettings):  # It was found by a name that may be an earlier one.
            values.pop("name")
        for key, folder in PICTURE_KEYS.items():
            if (path := getattr(table, key, None)) and (picture := pictures.find(path, folder)):
                values[key] = picture
            elif path:
                missing.append(path)
        plan.edits.append(Edit(obj, table, {name: new for name, new in values.items() if _differs(obj, name, new)}))
    for paper in (paper for paper in group_file.papers if paper.picture):
        if picture := pictures.find(paper.picture or "", "pictures"):
            plan.pictures_by_key[paper.key] = picture
        else:
            missing.append(paper.picture or "")
    plan.notes += _edits_in_words(plan.edits)
    if missing:
        plan.notes.append(
            f"The group file's pictures must lie in its folder, or be uploaded with it. Missing: {_some(missing)}."
        )
    return plan


def _objects(group_file: GroupFile, people: People) -> Iterator[tuple[Model, Table]]:
    yield SiteSettings.current(), group_file.group
    yield from ((_person(member, people), member) for member in group_file.members)
    topics = {key: id_ for key, (id_, _name) in known_topics(topic.name for topic in group_file.topics).items()}
    kinds: list[tuple[type[Model], Sequence[Any], dict[str, int], Any]] = [
        (Project, group_file.projects, project_ids(), keyword_key),
        (Topic, group_file.topics, topics, keyword_key),
        (Category, group_file.categories, category_ids(), category_key),
    ]
    for model, tables, ids, key_of in kinds:
        found: dict[str, Model] = {}
        for table in tables:
            key = key_of(table.name)
            if key not in found:
                found[key] = model._base_manager.get(pk=ids[key]) if key in ids else model()
            yield found[key], table


def _person(member: Member, people: People) -> Author:
    """Return the author with the member's ORCID iD or dblp pid, or else with their name."""
    identifiers = Q(orcid=member.orcid or None) | Q(dblp_pid=member.dblp_pid or None)
    holders = list(Author.objects.filter(identifiers))
    person = people.named(name_of(member.name), holders[0] if holders else None)
    for other in (holder for holder in holders if holder != person):  # Two authors cannot share an identifier.
        member.orcid = None if other.orcid == member.orcid else member.orcid
        member.dblp_pid = None if other.dblp_pid == member.dblp_pid else member.dblp_pid
    return person


def _differs(obj: Model, name: str, new: Any) -> bool:
    old = getattr(obj, name)
    return not (old.name or "").endswith(f"/{new.name}") if name in PICTURE_KEYS else bool(old != new)


def _edits_in_words(edits: Sequence[Edit]) -> list[str]:
    changes = []
    for obj, table, values in (edit for edit in edits if edit.values):
        labels = ", ".join(name.removeprefix("is_") for name in values)
        if isinstance(obj, SiteSettings):
            changes.append(f"the site ({labels})")
        elif obj.pk is None:
            changes.append(f"a new {obj._meta.verbose_name}, {values['name']}")
        else:
            changes.append(f"{getattr(table, 'name', obj)} ({labels})")
    return [f"The group file sets: {'; '.join(changes)}."] if changes else []


def _some(texts: Iterable[str]) -> str:
    texts = list(dict.fromkeys(texts))
    return ", ".join(texts[:8]) + (f" and {len(texts) - 8:,} more" if len(texts) > 8 else "")


def named_keys(group_file: GroupFile) -> list[str]:
    lists = [table.papers for table in group_file.projects] + [table.papers for table in group_file.categories]
    lists += [[*(member.selected or ()), *member.credited] for member in group_file.members]
    return [*(key for keys in lists for key in keys), *(paper.key for paper in group_file.papers)]


def papers_by_key(keys: Iterable[str]) -> dict[str, int]:
    """Return the id of the paper that has each key, or had it here or in a file that it came from."""
    keys = set(keys)
    lower = {key.lower() for key in keys}
    found = dict(where_in(Paper.objects.values_list("dblp_key", "id"), "dblp_key", keys))
    found |= where_in(Received.objects.values_list("key", "paper"), "key", keys)
    earlier = PaperAlias.objects.filter(kind=Alias.Kind.KEY).values_list("value", "owner")
    own = Paper.objects.annotate(lower_key=Lower("key")).values_list("lower_key", "id")
    by_lower = dict(where_in(earlier, "value", lower)) | dict(where_in(own, "lower_key", lower))
    return {key: id_ for key in keys if key and (id_ := by_lower.get(key.lower()) or found.get(key))}


def finish_group(plan: GroupPlan, pictures: Pictures, papers: Sequence[PlannedPaper], row_keys: set[str]) -> None:
    """Give pictures to the papers that name them, and note the keys of papers that are still to come."""
    if pictures:
        planned = {paper.id or paper: paper for paper in papers if not paper.tombstone}
        stored = Paper.objects.filter(extras__has_key=PICTURE_FIELD).values_list("id", "extras")
        paths = {id_: extras[PICTURE_FIELD] for id_, extras in stored}
        named = paths | {
            id_: path for id_, paper in planned.items() if (path := paper.record.extras.get(PICTURE_FIELD))
        }
        present = Paper.objects.filter(Q(picture__gt="") | Q(origins__picture=MANUAL)).values_list(
            "id", "picture", "origins"
        )
        kept = {id_: (name, origins.get("picture") == MANUAL) for id_, name, origins in present}
        for paper, path in named.items():
            name, is_by_hand = kept.get(paper, ("", False)) if isinstance(paper, int) else ("", False)
            picture = pictures.find(path, "pictures")
            if picture and not is_by_hand and not name.endswith(f"/{picture.name}"):
                plan.pictures.append((paper, picture))
        if plan.pictures:
            plan.notes.append(f"Pictures for {counted(plan.pictures, 'paper')}.")
        plan.notes += pictures.notes()
    if plan.file and (keys := named_keys(plan.file)):
        known = papers_by_key(keys)
        plan.notes.append(f"The group file names {counted(set(keys), 'paper')} for projects, members or pictures.")
        if awaited := [key for key in keys if key not in known and key.lower() not in row_keys]:
            plan.notes.append(f"These keys name no paper yet, and take effect once one is imported: {_some(awaited)}.")
