"""The review page, on which an editor works through likely duplicates and other findings."""

from typing import Any, NamedTuple

import msgspec
from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from catalog.curation.errors import RefusedError
from catalog.curation.findings import Finding
from catalog.curation.review import KINDS, Answered, FindingKind, link_as_versions
from catalog.models import Change, ChangeSet, Paper
from catalog.store.bulk import where_in
from catalog.store.tables import one_moment
from catalog.store.undoing import CannotUndoError, undo

from .base import admin_url, announce, editor_of, ids_in, last_change_set_id
from .review_cards import cards_of
from .site import admin_site

IN_OVERVIEW, ON_OWN_PAGE = 5, 100

_CHANGED = "That was changed or answered in the meantime, so nothing was done. Here is how it stands now."


class Section(NamedTuple):
    kind: FindingKind
    cards: list[dict[str, Any]]
    total: int
    sure: int  # This counts only the cards that are shown.


@admin_site.page("review/", "review", "change_paper")
def review(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _answer(request)
    chosen = KINDS.get(request.GET.get("kind", ""))
    # After an answer the page's script asks for its own tab alone, which spares the search for all other findings.
    counted = [chosen] if chosen and "alone" in request.GET else KINDS.values()
    with one_moment():  # The editor's next answer may merge away a paper between its finding and its card.
        as_of = last_change_set_id()
        found = {kind: kind.first(None) for kind in counted}
        shown = [kind for kind in ([chosen] if chosen else found) if found[kind]]
        sections = [_section(kind, found[kind], ON_OWN_PAGE if chosen else IN_OVERVIEW) for kind in shown]
    return admin_site.render(
        request,
        "review.html",
        "Review",
        tabs=[(kind, len(findings)) for kind, findings in found.items()],
        sections=sections,
        next_kind=next((kind for kind in found if found[kind]), None),
        chosen=chosen,
        as_of=as_of,
    )


def _section(kind: FindingKind, findings: list[Finding], limit: int) -> Section:
    sure = set(kind.sure_among(findings))
    first = sorted(findings, key=lambda finding: finding not in sure)[:limit]
    return Section(kind, cards_of(kind, first, sure), len(findings), len(sure.intersection(first)))


def _answer(request: HttpRequest) -> HttpResponse:
    """Do what a button says. The page's script gets the outcome as JSON, and a plain form gets the page again."""
    wants_json = request.get_preferred_type(["text/html", "application/json"]) == "application/json"
    try:
        change_set = _change(request)
    except (RefusedError, CannotUndoError) as error:
        if wants_json:
            return JsonResponse({"refusal": str(error), "is_stale": str(error) == _CHANGED})
        messages.warning(request, str(error))
    else:
        if wants_json:
            return JsonResponse({"summary": change_set.summary, "id": change_set.pk, "url": admin_url(change_set)})
        announce(request, change_set)
    return redirect(request.get_full_path())


def _change(request: HttpRequest) -> ChangeSet:
    editor = editor_of(request)
    for id_ in ids_in(request.POST.getlist("undo")) if editor.has_perm("catalog.change_changeset") else ():
        return undo(id_, editor)
    kind, answered = KINDS.get(request.POST.get("kind", "")), _answered(request)
    if not kind or not answered or _is_stale(request, kind, answered):
        raise RefusedError(_CHANGED)
    try:
        if "link" in request.POST:
            return link_as_versions(answered[0].ids, editor)
        return kind.settle(answered, editor, accept="fix" in request.POST)
    except (ObjectDoesNotExist, IndexError):
        raise RefusedError(_CHANGED) from None


def _answered(request: HttpRequest) -> list[Answered]:
    """Return the findings that the request is about: several as their cards gave them, or one with what was typed."""
    if several := request.POST.getlist("answered"):
        try:
            return [msgspec.json.decode(text, type=Answered) for text in several]
        except msgspec.DecodeError:
            return []
    ids, papers = (ids_in(request.POST.get(name, "").split(",")) for name in ("ids", "papers"))
    typed = {id_: request.POST.get(f"value-{id_}", request.POST.get("value", "")) for id_ in ids}
    return [Answered(ids, papers, typed)] if ids else []


def _is_stale(request: HttpRequest, kind: FindingKind, answered: list[Answered]) -> bool:
    """Tell whether any of these findings is no longer what its card showed."""
    ids = [id_ for each in answered for id_ in each.ids]
    if any(kind.is_dismissed(each.ids) for each in answered):
        return True
    if kind.gap:  # Only the missing value matters, and other cards may have changed the papers otherwise.
        values = list(where_in(Paper.objects.values_list(kind.gap, flat=True), "id", ids))
        return len(values) < len(ids) or any(values)
    as_of = min(ids_in(request.POST.getlist("as_of")), default=last_change_set_id())
    changes = Change.objects.filter(model=kind.model._meta.model_name, change_set__gt=as_of)
    # Confirming one spelling marks its author as curated, which says nothing about that author's other cards.
    return any(
        before.keys() - {"is_curated"}
        for before in where_in(changes.values_list("before", flat=True), "object_id", ids)
    )
