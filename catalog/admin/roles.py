"""The ready-made "Editors" group: import and curate, but not manage users."""

from django.contrib.auth.models import Group, Permission


def editors_group() -> Group:
    """Made on first use. An administrator's later changes to it stay."""
    group, is_new = Group.objects.get_or_create(name="Editors")
    if is_new:
        group.permissions.set(
            Permission.objects.filter(content_type__app_label="catalog").exclude(content_type__model="user")
        )
    return group
