"""The filters of the list of papers that concern their PDFs."""

from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from catalog.models import Attachment, Paper
from catalog.store.updates import GUESSED


class PdfFilter(admin.SimpleListFilter):
    title = "PDF"
    parameter_name = "pdf"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [
            ("public", "Public"),
            ("private", "Private"),
            ("embargoed", "Under embargo"),
            ("none", "None"),
            ("guessed", "Guessed from its PDF"),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Paper]) -> QuerySet[Paper]:
        conditions = {
            "public": Q(pk__in=Attachment.objects.public().values("paper")),
            "private": Q(pk__in=Attachment.objects.filter(is_hidden=True).values("paper")),
            "embargoed": Q(pk__in=Attachment.objects.filter(embargo_until__gt=timezone.localdate()).values("paper")),
            "none": ~Q(pk__in=Attachment.objects.values("paper")),
            "guessed": Q(origins__title=GUESSED) | Q(origins__authors=GUESSED),
        }
        return queryset.filter(conditions.get(self.value() or "", Q()))
