from collections.abc import Iterator
from dataclasses import dataclass

from django.core.paginator import Paginator

from .addresses import ListUrl


@dataclass(frozen=True, slots=True)
class Paging:
    """`number` is None where the address gives no page number, and may be past the last page."""

    address: ListUrl
    number: int | None
    total: int
    size: int

    @classmethod
    def asked(cls, address: ListUrl, text: str, total: int, size: int) -> "Paging":
        text = text.strip() or "1"
        is_number = text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0
        return cls(address, int(text) if is_number else None, total, size)

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def exists(self) -> bool:
        return self.number is not None and self.number <= self.last

    @property
    def rows(self) -> slice:
        start = ((self.number or 1) - 1) * self.size
        return slice(start, start + self.size) if self.exists else slice(0, 0)

    def url(self, number: int) -> str:
        return str(self.address.setting("page", str(number)) if number > 1 else self.address)

    @property
    def previous_url(self) -> str:
        return self.url(self.number - 1) if self.number and self.number > 1 else ""

    @property
    def next_url(self) -> str:
        return self.url(self.number + 1) if self.number and self.number < self.last else ""

    def links(self) -> Iterator[tuple[int | None, str]]:
        """None stands for the pages left out."""
        pages = Paginator(range(self.total), self.size)
        for number in pages.get_elided_page_range(self.number or 1, on_each_side=1, on_ends=1):
            yield (number, self.url(number)) if isinstance(number, int) else (None, "")
