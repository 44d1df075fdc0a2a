"""The editors' pages. Importing a module registers its pages with `admin_site`."""

from . import (
    authors,
    contributions,
    enquiries,
    following,
    following_inbox,
    history,
    imports,
    member_accounts,
    papers,
    publishing,
    reports,
    review,
    settings,
    tags,
    users,
    venues,
)

__all__ = [
    "authors",
    "contributions",
    "enquiries",
    "following",
    "following_inbox",
    "history",
    "imports",
    "member_accounts",
    "papers",
    "publishing",
    "reports",
    "review",
    "settings",
    "tags",
    "users",
    "venues",
]
