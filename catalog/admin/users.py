"""Accounts. A new one is an editor's unless the administrator says otherwise."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from catalog.models import User

from .site import desk

desk.register(Group, GroupAdmin)


@admin.register(User, site=desk)
class AccountAdmin(UserAdmin[User]):
    fieldsets = (*(UserAdmin.fieldsets or ()), ("Mail", {"fields": ("wants_digest",)}))

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            User.objects.filter(pk=form.instance.pk).update(is_staff=True)
            form.instance.groups.add(*Group.objects.filter(name="Editors"))
