"""The editors' side. Importing a module registers its pages with the desk."""

from . import authors, following, following_inbox, history, imports, papers, review, settings, tags, users, venues

__all__ = [
    "authors",
    "following",
    "following_inbox",
    "history",
    "imports",
    "papers",
    "review",
    "settings",
    "tags",
    "users",
    "venues",
]
