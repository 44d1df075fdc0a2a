"""Which project or category a name in an import means."""

from catalog.bibliography.folding import slug_of
from catalog.bibliography.keywords import keyword_key
from catalog.models import Alias, Category, Project, ProjectAlias


def project_ids() -> dict[str, int]:
    """Return the projects' ids by the keyword key of each one's name, slug and grant number, now or before a merge."""
    earlier = dict(ProjectAlias.objects.filter(kind=Alias.Kind.NAME).values_list("value", "owner"))
    rows = Project.objects.order_by("-id").values_list("id", "grant_number", "slug", "name")
    return earlier | {keyword_key(label): id_ for id_, *labels in rows for label in labels if label}


def category_ids() -> dict[str, int]:
    """Return the categories' ids by `category_key`. The slug keeps a renamed one known under its first name."""
    rows = Category.objects.order_by("-id").values_list("id", "slug", "name")
    return {category_key(label): id_ for id_, *labels in rows for label in labels}


def category_key(name: str) -> str:
    return slug_of(name) or name
