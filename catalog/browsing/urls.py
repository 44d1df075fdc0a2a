"""The URL of a list holds all its state. Every link on the page is that URL with one thing changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlencode

from django.urls import reverse


@dataclass(frozen=True, slots=True)
class ListUrl:
    """A path and its query parameters. The methods return changed copies."""

    path: str
    params: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.path + self.query

    @property
    def pairs(self) -> Iterator[tuple[str, str]]:
        return ((name, value) for name, values in self.params.items() for value in values)

    @property
    def query(self) -> str:
        """Return the query string with its question mark, or "" if there are no parameters."""
        query = urlencode(list(self.pairs))
        return query and f"?{query}"

    def at(self, path: str) -> Self:
        return type(self)(path, self.params)

    def setting(self, name: str, *values: str) -> Self:
        return type(self)(self.path, {**self.params, name: values})

    def without(self, *names: str) -> Self:
        return type(self)(self.path, {name: values for name, values in self.params.items() if name not in names})

    def toggling(self, name: str, value: str) -> Self:
        values = self.params.get(name, ())
        return self.setting(
            name, *([other for other in values if other != value] if value in values else [*values, value])
        )

    def of_joint_papers(self, slugs: Iterable[str]) -> Self:
        """Return the URL narrowed to the papers that these authors wrote together."""
        is_narrowing = len(self.params.get("author", ())) == 1 or self.params.get("author_match") == ("all",)
        authors = dict.fromkeys([*(self.params.get("author", ()) if is_narrowing else ()), *slugs])
        url = self.setting("author", *authors)
        return url.setting("author_match", "all") if len(authors) > 1 else url.without("author_match")


def url_maker(view_name: str, origin: str = "") -> Callable[[str], str]:
    """Return a function that gives a view's URL for a slug. It reverses once, since a list may have 100,000 links."""
    before, _, after = reverse(view_name, args=["slug"]).rpartition("slug")
    return lambda slug: f"{origin}{before}{slug}{after}"
