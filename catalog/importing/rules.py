"""Applying an editor's Rules to one record."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import urljoin

from catalog.bibliography.folding import folded_words
from catalog.bibliography.keywords import MAX_KEYWORD_CHARS, keyword_key
from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.links import LINK_FIELDS, Link, clean_web_url
from catalog.bibliography.names import Byline
from catalog.bibliography.record import Record
from catalog.bibliography.wording import counted
from catalog.models import Alias, Author, AuthorAlias
from catalog.store.other_names import other_names

from .choices import NO_MEMBER, Rules, Target
from .plan import PlannedSource


class Members:
    """The group's members, indexed so that a byline, a slug or a tag in a file can be matched to them."""

    def __init__(self) -> None:
        self.all = list(Author.objects.filter(is_member=True))
        spellings = AuthorAlias.objects.filter(owner__is_member=True, kind=Alias.Kind.NAME)
        self._spellings = set(spellings.values_list("value", flat=True))
        self._by_family = defaultdict(list)
        self._by_tag = defaultdict(set)
        for _, name in other_names(is_member=True):
            self._by_family[name.family_key].append(name)
        for member in self.all:
            name = member.name
            self._by_family[name.family_key].append(name)
            given, family = "".join(name.given_words[:1]), "".join(folded_words(name.full_family))
            # Groups tag people as alice, marsland, amarsland or in full.
            in_full = "".join(folded_words(str(name)))
            for tag in (given, family, given[:1] + family, given + family, family + given, in_full):
                self._by_tag[tag].add(member.pk)

    def are_among(self, byline: Byline) -> bool:
        return any(
            name.key in self._spellings or any(map(name.could_be, self._by_family.get(name.family_key, ())))
            for name in byline
        )

    def with_slug(self, slug: str) -> Author | None:
        """Return the member who has this slug, or had it before a merge or a renaming."""
        earlier = AuthorAlias.objects.filter(kind=Alias.Kind.SLUG, value=slug).values_list("owner_id", flat=True)
        return next((member for member in self.all if slug and (member.slug == slug or member.pk in earlier)), None)

    def tagged(self, tag: str) -> int | None:
        """Return the id of the member whom a tag such as `amarsland` means, or None unless there is exactly one."""
        found = self._by_tag.get("".join(folded_words(tag)), ())
        return next(iter(found)) if len(found) == 1 else None


def condition_met(conditions: list[str], record: Record, members: Members) -> str:
    """Return in words the first condition that the record meets, or "" if it meets none."""
    for condition in conditions:
        name, _, value = condition.partition(":")
        if condition == NO_MEMBER and not members.are_among(record.creators):
            return "no member is among its authors"
        if name in ("type", "status") and getattr(record, name) == value:
            return f"its {name} is {value}"
        if name == "keyword" and keyword_key(value) in map(keyword_key, record.keywords):
            return f"it has the keyword “{value}”"
    return ""


def describe_rules(rules: Rules, members: Members) -> str:
    """Return the rules in words, as in “leave out type misc; put every paper in the project Fog”."""
    member = members.with_slug(rules.member)
    parts = [
        f"{verb} {'papers without a member' if condition == NO_MEMBER else condition.replace(':', ' ', 1)}"
        for verb, conditions in (("leave out", rules.leave_out), ("hide", rules.hide))
        for condition in conditions
    ]
    parts += [f"use {name} as {target.replace('-', ' ')}" for name, target in rules.mappings.items()]
    for value, words in (
        (rules.left_out, f"leave out {counted(rules.left_out, 'single record')}"),
        (rules.topic, f"give every paper the topic {rules.topic}"),
        (rules.project, f"put every paper in the project {rules.project}"),
        (member, f"credit every paper to {member}"),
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
    unknown_members: list[str] = field(default_factory=list)


def additions(source: PlannedSource, record: Record, members: Members) -> Additions:
    rules = source.rules
    added = Additions(
        topics=[rules.topic] if rules.topic else [],
        projects=[rules.project] if rules.project else [],
        members=[source.member] if source.member else [],
    )
    for name, target in rules.mappings.items():
        for value in field_values(record, name):
            member = members.tagged(value) if target in (Target.MEMBERS, Target.MEMBERS_OR_PROJECTS) else None
            if member:
                added.members.append(member)
            elif target == Target.MEMBERS:
                added.unknown_members.append(value)
            else:
                (added.topics if target == Target.TOPICS else added.projects).append(value)
    for name in LINK_FIELDS.keys() & record.extras.keys() if rules.base_url else ():
        path = record.extras[name]
        is_relative = ":" not in path and "\\" not in path and not path.startswith("//")
        if is_relative and (url := clean_web_url(urljoin(rules.base_url.rstrip("/") + "/", path))):
            added.links.append(Link(LINK_FIELDS[name], url))
    return added


def field_values(record: Record, name: str) -> list[str]:
    """Return the items of an extra field that holds a list, such as `pubs = {alice, project-x}`."""
    text = ",".join(record.extras.get(field_name, "") for field_name in (name, f"other-{name}"))
    values = LatexReader().plain(text[:10_000]) if len(text) > 1 and text.count("{") < 50 else text
    return [value.strip()[:MAX_KEYWORD_CHARS] for value in re.split(r"[,;]", values) if re.search(r"\w", value)]
