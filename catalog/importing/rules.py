"""Applying an editor's Rules to one record."""

import re
from dataclasses import dataclass, field
from urllib.parse import urljoin

from catalog.bibliography.keywords import MAX_KEYWORD_CHARS, keyword_key
from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.links import LINK_FIELDS, Link, clean_web_url
from catalog.bibliography.record import VOLUME_TYPES, PaperType, Record
from catalog.bibliography.wording import counted

from .choices import KEYWORDS, NO_AUTHOR, NO_MEMBER, OTHERS_VOLUME, PLAIN_CONDITIONS, Meaning, Rules, Target
from .members import Members
from .plan import PlannedSource, SortedValue


def condition_met(conditions: list[str], record: Record, members: Members) -> str:
    """Return in words the first condition that the record meets, or "" if it meets none."""
    for condition in conditions:
        name, _, value = condition.partition(":")
        if condition == NO_MEMBER and not members.are_among(record.creators):
            return "no member is among its authors"
        if condition == NO_AUTHOR and record.type == PaperType.MISC and not (record.authors or record.editors):
            return "it has no author"
        is_volume = record.type in VOLUME_TYPES and not record.authors
        if condition == OTHERS_VOLUME and is_volume and not members.are_among(record.editors):
            return "it is a volume that no member edited"
        if name in ("type", "status") and getattr(record, name) == value:
            return f"its {name} is {value}"
        if name == "keyword" and keyword_key(value) in map(keyword_key, record.keywords):
            return f"it has the keyword “{value}”"
    return ""


def describe_rules(rules: Rules, members: Members) -> str:
    """Return the rules in words, as in “leave out type misc; put every paper in the project Fog”."""
    member = members.with_slug(rules.member)
    parts = [
        f"{verb} {PLAIN_CONDITIONS.get(condition) or condition.replace(':', ' ', 1)}"
        for verb, conditions in (("leave out", rules.leave_out), ("hide", rules.hide))
        for condition in conditions
    ]
    parts += [
        f"sort the values of {name}" if target == Target.BY_VALUE else f"use {name} as {target.replace('-', ' ')}"
        for name, target in rules.mappings.items()
    ]
    for value, words in (
        (rules.left_out, f"leave out {counted(rules.left_out, 'single record')}"),
        (rules.topic, f"give every paper the topic {rules.topic}"),
        (rules.project, f"put every paper in the project {rules.project}"),
        (member, f"credit every paper to {member}"),
        (rules.owner, f"read the author admin as {rules.owner}"),
        (rules.base_url, f"lead relative links to {rules.base_url}"),
    ):
        if value:
            parts.append(words)
    return "; ".join(parts) or "none"


@dataclass(slots=True)
class Additions:
    """What the rules of a source add to the paper of one record."""

    topics: list[str] = field(default_factory=list)
    projects: list[str] = field(default_factory=list)
    members: list[int] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    category: str = ""
    dropped_keywords: list[str] = field(default_factory=list)  # They stand for something else than a topic.
    unknown_members: list[str] = field(default_factory=list)


def additions(source: PlannedSource, record: Record, members: Members) -> Additions:
    rules = source.rules
    added = Additions(
        topics=[rules.topic] if rules.topic else [],
        projects=[rules.project] if rules.project else [],
        members=[source.member] if source.member else [],
    )
    _add_sorted_values(added, source, record)
    for name, target in rules.mappings.items():
        for value in field_values(record, name) if target != Target.BY_VALUE else ():
            member = members.tagged(value) if target in (Target.MEMBERS, Target.MEMBERS_OR_PROJECTS) else None
            if member:
                added.members.append(member.pk)
            elif target == Target.MEMBERS:
                added.unknown_members.append(value)
            else:
                (added.topics if target == Target.TOPICS else added.projects).append(value)
    for name, path in relative_links(record).items() if rules.base_url else ():
        if url := clean_web_url(urljoin(rules.base_url.rstrip("/") + "/", path)):
            added.links.append(Link(LINK_FIELDS[name], url))
    return added


def relative_links(record: Record) -> dict[str, str]:
    """Return the link fields that hold a path on the old site, such as `pdf = {paper.pdf}`."""
    paths = {name: path for name, path in record.extras.items() if name in LINK_FIELDS}
    return {name: path for name, path in paths.items() if not re.search(r"[:\\]|^//", path)}


def _add_sorted_values(added: Additions, source: PlannedSource, record: Record) -> None:
    categories: list[SortedValue] = []
    for name, table in source.sorted_values.items():
        for text in field_values(record, name):
            if (value := table.get(keyword_key(text))) is None:
                continue
            if name == KEYWORDS and value.meaning != Meaning.TOPIC:
                added.dropped_keywords.append(text)
            if value.member:
                added.members.append(value.member.pk)
            elif value.meaning == Meaning.PROJECT:
                added.projects.append(value.label)
            elif value.meaning == Meaning.TOPIC:
                added.topics.append(value.label)
            elif value.meaning == Meaning.CATEGORY:
                categories.append(value)
    if categories:  # The rarest says most, as "workshop" does beside "conference".
        added.category = min(categories, key=lambda value: value.count).category_name


def field_values(record: Record, name: str) -> list[str]:
    """Return the keywords, or the items of an extra field that holds a list, such as `pubs = {alice, project-x}`."""
    if name == KEYWORDS:
        return list(record.keywords)
    text = ",".join(record.extras.get(field_name, "") for field_name in (name, f"other-{name}"))
    values = LatexReader().plain(text[:10_000]) if len(text) > 1 and text.count("{") < 50 else text
    return [value.strip()[:MAX_KEYWORD_CHARS] for value in re.split(r"[,;]", values) if re.search(r"\w", value)]
