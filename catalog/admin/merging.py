"""The page on which several authors, venues or topics become one."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.models import ChangeSet, Paper, User
from catalog.store.derived import papers_of

from .base import (
    CHANGED_BEFORE_MERGE,
    MAX_MERGED_AT_ONCE,
    admin_url,
    attempt,
    editor_of,
    has_changed_since_shown,
    ids_in,
    last_change_set_id,
)
from .site import admin_site

Merge = Callable[[Any, list[Any], User], ChangeSet]


def add_merge_page(model: type[Model], merge: Merge, best_first: Callable[[list[Any]], list[Any]] = list) -> None:
    """Register a model's merge page. `best_first` orders the candidates, by default by their number of papers."""
    name = model._meta.model_name

    @admin_site.page(f"{name}s/merge/", f"merge-{name}s", f"change_{name}")
    def merge_several(request: HttpRequest) -> HttpResponse:
        ids = ids_in(request.GET.getlist("id"))[:MAX_MERGED_AT_ONCE]
        objects = list(model._default_manager.filter(pk__in=ids).order_by("-paper_count", "id"))
        if len(objects) < 2:
            messages.warning(request, f"Tick at least two {name}s to merge.")
            return redirect(f"admin:catalog_{name}_changelist")
        if has_changed_since_shown(request, model, ids):
            messages.warning(request, CHANGED_BEFORE_MERGE)
        elif keep := next((obj for obj in objects if str(obj.pk) == request.POST.get("keep")), None):
            others = [obj for obj in objects if obj != keep]
            if attempt(request, lambda: merge(keep, others, editor_of(request))):
                return redirect(admin_url(keep))
        objects = best_first(objects)
        paper_ids = [papers_of(model, [obj.pk]) for obj in objects]
        newest = [Paper.objects.filter(pk__in=sorted(pks)[-200:]).order_by("-sort_date")[:3] for pks in paper_ids]
        rows = list(zip(objects, map(len, paper_ids), newest, strict=True))
        context = {"rows": rows, "total": len(set().union(*paper_ids)), "name": name, "as_of": last_change_set_id()}
        context["has_hidden_and_public"] = len({getattr(obj, "is_hidden", False) for obj in objects}) > 1
        return admin_site.render(request, "merge.html", f"Merge {name}s", **context)
