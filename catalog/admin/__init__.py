"""The editors' pages. Importing a module registers its pages with `admin_site`."""

from . import (
    authors,
    following,
    following_inbox,
    history,
    imports,
    papers,
    publishing,
    review,
    settings,
    tags,
    users,
    venues,
)

__all__ = [
    "authors",
    "following",
    "following_inbox",
    "history",
    "imports",
    "papers",
    "publishing",
    "review",
    "settings",
    "tags",
    "users",
    "venues",
]
