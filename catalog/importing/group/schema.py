"""The group file's tables and keys, and reading it. A key that is left out, and so None here, changes nothing."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date
from typing import Any

import msgspec
from django.conf.locale import LANG_INFO
from django.core.exceptions import ValidationError
from django.db.models import Model
from ftfy import guess_bytes
from msgspec import Struct, field, structs

from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.limits import BadValueError
from catalog.bibliography.links import clean_web_url
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Name
from catalog.bibliography.record import PaperType
from catalog.formats.contract import UnreadableFileError
from catalog.formats.reading import InputFile
from catalog.importing.choices import PLAIN_CONDITIONS, Meaning, Target
from catalog.models import Author, Category, Paper, Project, SiteSettings, Topic
from catalog.models.translations import WithTranslations

MAX_BYTES = 5 * 2**20
PICTURE_KEYS = {"logo": "site", "photo": "photos", "picture": "pictures"}  # Each with its folder in the storage.

_OUR_TABLE = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*\[(?:group|\[(?:members|projects)\])\][ \t]*(?:#.*)?\r?$", re.MULTILINE
)

Translations = dict[str, dict[str, str]]  # Language -> key -> text.


class Table(Struct, omit_defaults=True):
    """A table of the file. A key that is also a field of its model sets that field."""


class Group(Table):
    name: str | None = None
    introduction: str | None = None
    logo: str | None = None
    accent_colour: str | None = None
    home_url: str | None = None
    legal_notice_url: str | None = None
    privacy_url: str | None = None
    accessibility_url: str | None = None
    name_leads_to: str | None = None
    lists_show_pictures: bool | None = None
    lists_show_summaries: bool | None = None
    members_changes_wait: bool | None = None
    shows_citation_counts: bool | None = None
    citation_style: str | None = None
    translations: Translations | None = None


class Member(Table):
    name: str
    spellings: list[str] = []
    position: int | None = None
    role: str | None = None
    bio: str | None = None
    photo: str | None = None
    homepage: str | None = None
    orcid: str | None = None
    dblp_pid: str | None = None
    joined: date | None = None
    left: date | None = None
    links: dict[str, str] | None = None
    selected: list[str] | None = None
    credited: list[str] = []
    translations: Translations | None = None


class ProjectTable(Table):
    name: str
    description: str | None = None
    is_featured: bool | None = field(default=None, name="featured")
    picture: str | None = None
    picture_text: str | None = None
    funder: str | None = None
    grant_number: str | None = None
    homepage: str | None = None
    first_year: int | None = None
    last_year: int | None = None
    papers: list[str] = []
    translations: Translations | None = None


class TopicTable(Table):
    name: str
    description: str | None = None
    is_featured: bool | None = field(default=None, name="featured")
    translations: Translations | None = None


class CategoryTable(Table):
    name: str
    position: int | None = None
    is_refereed: bool | None = field(default=None, name="refereed")
    rule_types: list[PaperType] | None = field(default=None, name="types")
    rule_venue_kind: str | None = field(default=None, name="venue_kind")
    rule_words: str | None = field(default=None, name="words")
    papers: list[str] = []
    translations: Translations | None = None


class PaperTable(Table):
    key: str
    synopsis: str | None = field(default=None, name="summary")
    picture: str | None = None
    picture_text: str | None = None


class ImportRules(Table):
    """The Rules for the other files of the import. A member among the values goes by name."""

    leave_out: list[str] | None = None
    hide: list[str] | None = None
    base_url: str | None = None
    fields: dict[str, Target] = {}
    values: dict[str, dict[str, str]] = {}


class GroupFile(Table):
    group: Group = field(default_factory=Group)
    members: list[Member] = []
    projects: list[ProjectTable] = []
    topics: list[TopicTable] = []
    categories: list[CategoryTable] = []
    papers: list[PaperTable] = []
    rules: ImportRules = field(default_factory=ImportRules, name="import")

    @property
    def tables(self) -> list[Table]:
        return [self.group, *self.members, *self.projects, *self.topics, *self.categories, *self.papers]

    @property
    def picture_paths(self) -> list[str]:
        return [path for table in self.tables for key in PICTURE_KEYS if (path := getattr(table, key, None))]


MODELS: dict[type[Table], type[Model]] = {
    Group: SiteSettings, Member: Author, ProjectTable: Project, TopicTable: Topic, CategoryTable: Category,
    PaperTable: Paper,
}  # fmt: skip


def is_group_file(file: InputFile) -> bool:
    name = file.name.lower()
    if name.rpartition("/")[2] == "pubshelf.toml":
        return True
    # A page of a Hugo site opens with TOML too.
    return not name.endswith((".md", ".bib")) and len(file.data) <= MAX_BYTES and bool(_OUR_TABLE.search(file.data))


def read_group_file(data: bytes) -> tuple[GroupFile, list[str]]:
    """Return the file's content and the keys that are not known. Raise UnreadableFileError for a mistake in it."""
    if len(data) > MAX_BYTES:
        raise UnreadableFileError(f"A group file may hold {MAX_BYTES // 2**20} MB.")
    try:
        text, _encoding = guess_bytes(data)
        tables = tomllib.loads(text.removeprefix("\ufeff"))
        group_file = msgspec.convert(tables, GroupFile)
        _check(group_file)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, BadValueError, RecursionError) as error:
        raise UnreadableFileError(f"The group file has a mistake, so none of it was used: {error}") from error
    return group_file, list(dict.fromkeys(_unknown_keys(tables, group_file, "")))


def name_of(text: str) -> Name:
    if (name := parse_name(text)) is None:
        raise BadValueError(f"“{text[:80]}” is no name.")
    return name


def plain_values(table: Table) -> dict[str, Any]:
    """Return what a table says of its model's fields, but for the pictures and the keys that find its object."""
    columns = {each.name for each in MODELS[type(table)]._meta.concrete_fields} - {"key", *PICTURE_KEYS}
    values = {name: value for name, value in structs.asdict(table).items() if name in columns and value is not None}
    if "links" in values:
        values["links"] = [[label, url] for label, url in values["links"].items()]
    return values


def _unknown_keys(given: dict[str, Any], table: Table, path: str) -> Iterator[str]:
    known = {each.encode_name: getattr(table, each.name) for each in structs.fields(table)}
    for key, value in given.items():
        if key not in known:
            yield path + key
        for part, read in (
            zip(value, known[key], strict=True) if isinstance(known.get(key), list) else [(value, known.get(key))]
        ):
            if isinstance(read, Table):
                yield from _unknown_keys(part, read, f"{path}{key}.")


def _check(group_file: GroupFile) -> None:
    """Raise BadValueError for a value that the admin's forms would refuse too."""
    for member in group_file.members:
        _check_member(member)
    for table in group_file.tables:
        for name, value in [*plain_values(table).items(), *_checked_translations(table)]:
            try:
                if "\0" in str(value):
                    raise ValidationError("It holds a null character.")
                MODELS[type(table)]._meta.get_field(name).clean(value, None)  # type: ignore[union-attr]
            except ValidationError as error:
                raise BadValueError(f"{name} = “{str(value)[:80]}”: {error.messages[0]}") from None
    for project in group_file.projects:
        if project.first_year and project.last_year and project.last_year < project.first_year:
            raise BadValueError(f"The project {project.name} ends before it starts.")
    for label, values in (
        ("member", [name_of(member.name).key for member in group_file.members]),
        ("ORCID iD", [member.orcid for member in group_file.members if member.orcid]),
        ("dblp pid", [member.dblp_pid for member in group_file.members if member.dblp_pid]),
    ):
        if len(set(values)) < len(values):
            raise BadValueError(f"It gives one {label} twice.")
    _check_rules(group_file.rules)


def _checked_translations(table: Table) -> Iterator[tuple[str, str]]:
    """Yield each key and text of a table's translations. Raise BadValueError for an unknown language or key."""
    model = MODELS[type(table)]
    for code, texts in (getattr(table, "translations", None) or {}).items():
        assert issubclass(model, WithTranslations)
        if code.partition("-")[0] not in LANG_INFO or not re.fullmatch(r"[a-z]+(-[a-z0-9]+)*", code):
            raise BadValueError(f"“{code[:80]}” under translations is no language. Write it as de or pt-br.")
        for name, text in texts.items():
            if name not in model.TRANSLATED:
                raise BadValueError(f"“{name[:80]}” has no translation. These have: {', '.join(model.TRANSLATED)}.")
            if text:
                yield name, text


def _check_member(member: Member) -> None:
    for spelling in member.spellings:
        name_of(spelling)
    if member.orcid:
        if not parse_orcid(member.orcid):
            raise BadValueError(f"“{member.orcid[:80]}” is no ORCID iD.")
        member.orcid = parse_orcid(member.orcid)
    if member.joined and member.left and member.left < member.joined:
        raise BadValueError(f"{member.name} leaves before joining.")
    for url in (member.links or {}).values():
        if clean_web_url(url) != url:
            raise BadValueError(f"“{url[:80]}” is no address that starts with https://.")


def _check_rules(rules: ImportRules) -> None:
    for condition in (*(rules.leave_out or ()), *(rules.hide or ())):
        if condition not in PLAIN_CONDITIONS and not condition.startswith(("type:", "status:", "keyword:")):
            known = ", ".join(PLAIN_CONDITIONS)
            raise BadValueError(f"“{condition[:80]}” is no condition. Write type:…, status:…, keyword:…, {known}.")
    for text in (text for meanings in rules.values.values() for text in meanings.values()):
        meaning, _, name = text.partition(":")
        if meaning not in tuple(Meaning) or bool(name) != (meaning == Meaning.MEMBER):
            raise BadValueError(
                f"“{text[:80]}” is no meaning. Write project, topic, category, nothing or member: NAME."
            )
        if name:
            name_of(name)
