"""The admin pages for accounts and groups. A new account is an editor's, until an administrator changes it."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group
from django.http import HttpRequest

from catalog.members.accounts import end_access
from catalog.members.ownership import member_of
from catalog.models import Author, User

from .site import admin_site
from .versioned import VersionedForm

_RIGHTS = {"is_active": True, "is_staff": True, "is_superuser": True}
_LAST_ADMINISTRATOR = "Nobody could manage the accounts any more. Make someone else an administrator first."


def _includes_every_administrator(ids: list[int]) -> bool:
    administrators = set(User.objects.filter(**_RIGHTS).values_list("id", flat=True))
    return bool(administrators) and administrators <= set(ids)


class AccountForm(VersionedForm[User], UserChangeForm[User]):
    member = forms.ModelChoiceField(
        Author.objects.members(), required=False, help_text="The account may change this member's profile and papers."
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        member = member_of(self.instance)
        self.initial["member"] = member and member.pk

    def save(self, commit: bool = True) -> User:
        if "member" in self.changed_data:
            self.instance.author_id = self.cleaned_data["member"] and self.cleaned_data["member"].pk
        if {"email", "may_use_sign_in"} & set(self.changed_data):
            self.instance.sign_in_subject = ""
        return super().save(commit)

    def clean(self) -> dict[str, Any] | None:
        keeps_rights = all(self.cleaned_data.get(right) for right in _RIGHTS)
        if not keeps_rights and _includes_every_administrator([self.instance.pk]):
            raise forms.ValidationError(_LAST_ADMINISTRATOR)
        return super().clean()


@admin.register(User, site=admin_site)
class AccountAdmin(UserAdmin[User]):
    form = AccountForm
    fieldsets = (
        *(UserAdmin.fieldsets or ()),
        ("Member and sign-in", {"fields": ("member", "may_use_sign_in")}),
        ("Mail", {"fields": ("wants_digest", "version_shown")}),
    )

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[Any, int], set[Any], list[Any]]:
        names, counts, permissions, protected = super().get_deleted_objects(objs, request)
        if _includes_every_administrator([user.pk for user in objs]):
            protected.append(_LAST_ADMINISTRATOR)
        return names, counts, permissions, protected

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if not obj.is_active:
            end_access(obj)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if not change:
            User.objects.filter(pk=form.instance.pk).update(is_staff=True)
            form.instance.groups.add(*Group.objects.filter(name="Editors"))


@admin.register(Group, site=admin_site)
class RoleAdmin(GroupAdmin):
    form = VersionedForm[Group]
    fields = ("name", "permissions", "version_shown")
