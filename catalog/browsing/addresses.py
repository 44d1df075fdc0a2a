"""The address of a list holds all its state. Every link on the page is that address with one thing changed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self
from urllib.parse import quote_plus

from django.urls import get_script_prefix, reverse

from .parameters import UNDATED

_quoted = lru_cache(maxsize=4096)(quote_plus)


@dataclass(frozen=True, slots=True)
class ListUrl:
    path: str
    params: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.path + self.query

    @property
    def pairs(self) -> Iterator[tuple[str, str]]:
        return ((name, value) for name, values in self.params.items() for value in values)

    @property
    def query(self) -> str:
        """With its question mark, or empty."""
        query = "&".join([f"{name}={_quoted(value)}" for name, values in self.params.items() for value in values])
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
        """Narrowed to the papers that these authors wrote together."""
        is_narrowing = len(self.params.get("author", ())) == 1 or self.params.get("author_match") == ("all",)
        authors = dict.fromkeys([*(self.params.get("author", ()) if is_narrowing else ()), *slugs])
        return self.setting("author", *authors).setting("author_match", *["all"] * (len(authors) > 1))


def as_parameter(value: object) -> str:
    """One of `PaperFilter.chosen`'s values, as an address spells it."""
    if isinstance(value, bool):
        return str(value).lower()
    return UNDATED if value is None else getattr(value, "slug", None) or str(value)


def url_pattern(name: str, *arguments: str) -> str:
    """A page's address with `{}` for the slug, which is the one argument unless they are given.

    A `reverse()` for each link of a page would take too long.
    """
    path = path_of(name, *["slug" if argument == "{}" else argument for argument in arguments or ["{}"]])
    return "{}".join(path.rsplit("slug", 1))


def path_of(name: str, *arguments: str) -> str:
    """`reverse()`, remembered, for the addresses that are on every page."""
    return _path(name, arguments, get_script_prefix())


@lru_cache(maxsize=1024)
def _path(name: str, arguments: tuple[str, ...], _prefix: str) -> str:
    return reverse(name, args=arguments)
