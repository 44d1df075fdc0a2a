"""Writing what a group file says. What it says of papers that are not there yet is kept for the imports to come."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from catalog.bibliography.keywords import keyword_key
from catalog.models import Alias, Author, Authorship, Category, Paper, Project, SiteSettings, Topic
from catalog.store.naming import free_slug
from catalog.store.pictures import store_picture
from catalog.store.projects_and_credits import add_credits, add_projects
from catalog.store.updates import MANUAL
from catalog.store.writing import Writer

from .planning import GroupPlan, papers_by_key
from .schema import PICTURE_KEYS, CategoryTable, Member, ProjectTable, name_of, plain_values

VERSION = 1
_OWNERS: dict[str, Any] = {"project": Project, "category": Category, "credit": Author, "selection": Author}


class Wish(NamedTuple):
    """One thing that the group file says of the paper with a key."""

    key: str
    name: str  # This is one of _OWNERS, whose value is a slug, or else a field of Paper.
    value: str


def apply_edits(writer: Writer, plan: GroupPlan) -> None:
    """Save the site's settings, the members' profiles and the tags. This comes before the papers, which use them."""
    for obj, table, values in plan.edits:
        for name, value in values.items():
            setattr(obj, name, store_picture(value, PICTURE_KEYS[name]) if name in PICTURE_KEYS else value)
        if isinstance(obj, Project | Topic | Category):
            obj.slug = obj.slug or free_slug(type(obj), obj.name)
        if isinstance(obj, Topic):
            obj.is_curated = True
        if isinstance(table, Member) and table.selected is not None:
            obj.selection = []
        if values or not isinstance(obj, SiteSettings):
            writer.save(obj)
        if isinstance(obj, Topic):
            obj.aliases.get_or_create(kind=Alias.Kind.NAME, value=keyword_key(obj.name), defaults={"label": obj.name})
        if isinstance(table, Member):
            _add_spellings(writer, obj, table)


def _add_spellings(writer: Writer, member: Author, table: Member) -> None:
    """Let the member answer to their spellings, and take over the papers that earlier imports filed under those."""
    names = {name.key: name for name in map(name_of, [table.name, *table.spellings]) if name.key != member.name_key}
    for key, name in names.items():
        member.aliases.get_or_create(kind=Alias.Kind.NAME, value=key, defaults={"label": name.inverted})
    for other in Author.objects.filter(name_key__in=names, is_curated=False, orcid="", dblp_pid="", homonym=""):
        moving = other.authorships.exclude(paper__in=member.authorships.values("paper"))
        ids = list(moving.values_list("paper", flat=True))
        writer.watch(Paper, ids)
        Authorship.objects.filter(author=other, paper__in=ids).update(author=member, is_inferred=False)
        if not other.authorships.exists():
            writer.delete(Author, [other.pk])
            member.aliases.create(kind=Alias.Kind.SLUG, value=other.slug)


def apply_to_papers(writer: Writer, plan: GroupPlan) -> None:
    """Give the saved papers their pictures, and what this group file or an earlier one says of them."""
    for paper, picture in plan.pictures:
        id_ = paper if isinstance(paper, int) else paper.saved_id
        writer.watch(Paper, [id_])
        Paper.objects.filter(pk=id_).update(picture=store_picture(picture, "pictures"))
    site = SiteSettings.current()
    wishes = list(_wishes(plan)) if plan.file else [Wish(*wish) for wish in site.awaited_papers.get("wishes", ())]
    ids = papers_by_key(wish.key for wish in wishes)
    for wish in (wish for wish in wishes if wish.key in ids):
        _fulfil(writer, wish, ids[wish.key])
    waiting = [list(wish) for wish in wishes if wish.key not in ids]
    if waiting != site.awaited_papers.get("wishes", []):
        site.awaited_papers = {"v": VERSION, "wishes": waiting} if waiting else {}
        writer.save(site)


def _wishes(plan: GroupPlan) -> Iterator[Wish]:
    for obj, table, _values in plan.edits:
        if isinstance(table, ProjectTable | CategoryTable):
            yield from (Wish(key, obj._meta.model_name, obj.slug) for key in table.papers)
        elif isinstance(table, Member):
            yield from (Wish(key, "credit", obj.slug) for key in table.credited)
            yield from (Wish(key, "selection", obj.slug) for key in table.selected or ())
    for paper in plan.file.papers if plan.file else ():
        yield from (Wish(paper.key, name, value) for name, value in plain_values(paper).items())
    for key, picture in plan.pictures_by_key.items():
        yield Wish(key, "picture", store_picture(picture, "pictures"))


def _fulfil(writer: Writer, wish: Wish, paper_id: int) -> None:
    writer.watch(Paper, [paper_id])
    paper = Paper.objects.filter(pk=paper_id)
    if wish.name not in _OWNERS:
        origins = paper.values_list("origins", flat=True).get()
        paper.update(**{wish.name: wish.value}, origins=origins | {wish.name: MANUAL})
    elif (owner := _owner(wish)) is None:  # It has been deleted while the paper was awaited.
        return
    elif wish.name == "project":
        add_projects(writer, [(paper_id, owner.pk)])
    elif wish.name == "category":
        paper.update(category=owner)
    elif wish.name == "credit":
        add_credits(writer, [(paper_id, owner.pk)])
    else:
        owner.selection = list(dict.fromkeys([*owner.selection, paper.values_list("slug", flat=True).get()]))
        writer.save(owner)


def _owner(wish: Wish) -> Any:
    """Return the object that has a wish's slug, or had it before a merge."""
    model = _OWNERS[wish.name]
    owner = model.objects.filter(slug=wish.value).first()
    if owner is None and model is not Category:
        return model.objects.filter(aliases__kind=Alias.Kind.SLUG, aliases__value=wish.value).first()
    return owner
