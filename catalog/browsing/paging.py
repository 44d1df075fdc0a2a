"""The pages of a list, and the links between them."""

from collections.abc import Iterator

from django.core.paginator import InvalidPage, Page, Paginator

from .urls import ListUrl


class Paging:
    """Django's Paginator over a list of known length. `page` is None if the one asked for does not exist."""

    def __init__(self, url: ListUrl, asked: str, total: int, size: int) -> None:
        self.url, self.paginator = url, Paginator(range(total), size)
        self.page: Page[int] | None
        try:
            self.page = self.paginator.page(asked.strip() or 1)
        except InvalidPage:
            self.page = None

    @property
    def is_first(self) -> bool:
        return self.page is not None and not self.page.has_previous()

    @property
    def rows(self) -> slice:
        return slice(max(self.page.start_index() - 1, 0), self.page.end_index()) if self.page else slice(0, 0)

    def url_of(self, number: int) -> str:
        return str(self.url.setting("page", str(number)) if number > 1 else self.url)

    @property
    def previous_url(self) -> str:
        return self.url_of(self.page.previous_page_number()) if self.page and self.page.has_previous() else ""

    @property
    def next_url(self) -> str:
        return self.url_of(self.page.next_page_number()) if self.page and self.page.has_next() else ""

    def links(self) -> Iterator[tuple[int | None, str]]:
        """Yield the number and URL of each page to link to. None stands for the pages left out."""
        current = self.page.number if self.page else 1
        for number in self.paginator.get_elided_page_range(current, on_each_side=1, on_ends=1):
            yield (number, self.url_of(number)) if isinstance(number, int) else (None, "")
