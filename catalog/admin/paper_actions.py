"""The admin actions for selected papers."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from catalog.curation import authors, papers
from catalog.curation.review import KINDS
from catalog.models import Author, ChangeSet, Paper, Project, Topic, User

from .base import attempt, carried_selection, editor_of
from .bulk_editing import edit_many
from .enquiries import find_by_title
from .imports import complete
from .paper_form import TagChoiceForm
from .site import admin_site

Act = Callable[[list[int], Any, User], ChangeSet]


def _ids(ticked: QuerySet[Paper]) -> list[int]:
    return list(ticked.values_list("id", flat=True))


@admin.action(description="Hide from visitors", permissions=["change"])
def hide(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> None:
    attempt(request, lambda: papers.set_hidden(_ids(ticked), True, editor_of(request)))


@admin.action(description="Make public", permissions=["change"])
def publish(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> None:
    attempt(request, lambda: papers.set_hidden(_ids(ticked), False, editor_of(request)))


@admin.action(description="Make their PDFs public", permissions=["change"])
def publish_pdfs(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> None:
    attempt(request, lambda: papers.set_pdfs_hidden(_ids(ticked), False, editor_of(request)))


@admin.action(description="Make their PDFs private", permissions=["change"])
def hide_pdfs(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> None:
    attempt(request, lambda: papers.set_pdfs_hidden(_ids(ticked), True, editor_of(request)))


@admin.action(description="Link preprints to their published versions", permissions=["change"])
def link_preprints(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> None:
    ids = set(_ids(ticked))
    pairs = [(found.ids[0], found.ids[1]) for found in KINDS["preprints"].first(None) if found.ids[0] in ids]
    if pairs:
        attempt(request, lambda: papers.link_versions(pairs, editor_of(request)))
    else:
        messages.warning(request, "None of these is a preprint for which a published version was found.")


def _choice_action(name: str, title: str, model: type[Topic | Project | Author], act: Act) -> Any:
    """Return an admin action that first asks which topics, projects or members are meant."""

    def action(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> HttpResponse | None:
        form = TagChoiceForm(request.POST if "asked" in request.POST else None, model)
        if form.is_valid():
            for chosen in form.cleaned_data["chosen"]:
                attempt(request, partial(act, _ids(ticked), chosen, editor_of(request)))
            return None
        carried = carried_selection(request)
        return admin_site.render(request, "ask.html", title, form=form, carried=carried, count=ticked.count())

    action.__name__ = name
    return admin.action(description=f"{title}…", permissions=["change"])(action)


def _add(ids: list[int], tag: Topic | Project, user: User) -> ChangeSet:
    return papers.set_tag(ids, tag, True, user)


def _remove(ids: list[int], tag: Topic | Project, user: User) -> ChangeSet:
    return papers.set_tag(ids, tag, False, user)


ACTIONS = (
    edit_many,
    hide,
    publish,
    publish_pdfs,
    hide_pdfs,
    _choice_action("add_topic", "Add a topic", Topic, _add),
    _choice_action("remove_topic", "Remove a topic", Topic, _remove),
    _choice_action("add_project", "Add to a project", Project, _add),
    _choice_action("remove_project", "Remove from a project", Project, _remove),
    _choice_action("credit", "Credit a member", Author, lambda ids, member, user: authors.credit(member, ids, user)),
    link_preprints,
    complete,
    find_by_title,
)
