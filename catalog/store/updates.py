from collections.abc import Mapping
from dataclasses import dataclass, field

from catalog.bibliography.record import Record

MANUAL = "manual"  # In `Paper.origins`, this takes the place of a source's id for a field that was edited by hand.
GUESSED = "guessed"  # This does so for a value that was read from a PDF, and that gives way to any record.

Origins = Mapping[str, int | str]


def is_guessed(origins: Origins) -> bool:
    """Tell whether a paper's title or authors are still as they were guessed from its PDF."""
    return GUESSED in (origins.get("title"), origins.get("authors"))


@dataclass(slots=True, eq=False)
class PaperUpdate:
    """The state in which a paper is to be saved. A new paper has no `stored` record, and no `id` until it is saved."""

    record: Record
    origins: Origins = field(default_factory=dict)
    id: int | None = None
    stored: Record | None = None
    chosen_people: dict[int, int] = field(default_factory=dict)  # A position in the byline -> an author's id.
    relinks_venue: bool = False

    @property
    def saved_id(self) -> int:
        assert self.id is not None
        return self.id

    def changes(self, *names: str) -> bool:
        return self.stored is None or any(getattr(self.record, n) != getattr(self.stored, n) for n in names)
