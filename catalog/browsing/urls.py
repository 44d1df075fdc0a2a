"""The URL of a list holds all its state. Every link on the page is that URL with one thing changed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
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
        query = "&".join([_encoded(name, value) for name, value in self.pairs])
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
        chosen = self.params.get("author", ())
        is_either = len(chosen) > 1 and self.params.get("author_match", ())[-1:] != ("all",)
        if is_either or "during_membership" in self.params:  # A further `author` would change what these mean.
            return self.setting("with_author", *dict.fromkeys([*self.params.get("with_author", ()), *slugs]))
        authors = dict.fromkeys([*chosen, *slugs])
        url = self.setting("author", *authors)
        return url.setting("author_match", "all") if len(authors) > 1 else url.without("author_match")


@lru_cache(maxsize=256)
def _encoded(name: str, value: str) -> str:
    """Return one parameter of a query string. The hundred links of a page repeat the same few."""
    return urlencode({name: value})


def url_maker(view_name: str, origin: str = "") -> Callable[[str], str]:
    """Return a function that gives a view's URL for a slug. It reverses once, since a list may have 100,000 links."""
    before, _, after = reverse(view_name, args=["slug"]).rpartition("slug")
    return lambda slug: f"{origin}{before}{slug}{after}"
