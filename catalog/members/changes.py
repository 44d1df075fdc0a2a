"""A member's change as the values before and after it, so that it can be laid over whatever is stored later."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from msgspec.structs import replace

from catalog.bibliography.names import Byline
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json, record_to_json
from catalog.bibliography.richtext import RichText
from catalog.importing.merging import FIELDS

VERSION = 1
# Topics and the group's selection are the editors' to choose, and unknown fields are private.
PAPER_FIELDS = tuple(name for name in FIELDS if name not in ("keywords", "selected", "extras"))
NO_PAPER = Record(title=RichText())


@dataclass(frozen=True, slots=True)
class FieldChanges:
    """The values of some fields as a member saw them, and as they want them."""

    before: Mapping[str, Any]
    after: Mapping[str, Any]

    @property
    def wanted(self) -> dict[str, Any]:
        """The new values of the fields that the member changed."""
        return {name: value for name, value in self.after.items() if value != self.before[name]}

    def overtaken(self, stored: Mapping[str, Any]) -> list[str]:
        """Return the changed fields that someone else has meanwhile given a third value."""
        return [
            name for name, value in self.wanted.items() if stored.get(name, value) not in (self.before[name], value)
        ]

    def to_json(self) -> dict[str, Any]:
        return {"v": VERSION, "before": dict(self.before), "after": dict(self.after)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["before"], data["after"])


@dataclass(frozen=True, slots=True)
class PaperChange:
    """What a member wants of a paper. For a new one, `before` is NO_PAPER."""

    before: Record = NO_PAPER
    after: Record = NO_PAPER
    typed: list[str] = field(default_factory=list)  # The fields that came from the member, and not from a look-up.
    is_guess: bool = False  # The other fields of a new paper were read off its PDF.
    is_pdf_public: bool = False  # Of the PDF that comes with the change.
    public_pdfs: dict[str, bool] = field(default_factory=dict)  # By `pdf_key`, for the PDFs that the paper has.

    @property
    def fields(self) -> FieldChanges:
        return FieldChanges(values_of(self.before), values_of(self.after))

    def to_json(self) -> dict[str, Any]:
        records = {"before": record_to_json(self.before), "after": record_to_json(self.after)}
        return {"v": VERSION} | {name: getattr(self, name) for name in self.__slots__} | records

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        others = {name: value for name, value in data.items() if name not in ("v", "before", "after")}
        return cls(record_from_json(data["before"]), record_from_json(data["after"]), **others)


def values_of(record: Record) -> dict[str, Any]:
    """Return the fields of a record that a member may see and change."""
    return {name: getattr(record, name) for name in PAPER_FIELDS}


def without_identifiers(record: Record) -> Record:
    """Return a record whose names are only names. An identifier in a byline would be written to its author's page."""

    def plain(byline: Byline) -> Byline:
        return replace(byline, names=tuple(replace(name, orcid="", dblp_pid="", homonym="") for name in byline))

    return replace(record, authors=plain(record.authors), editors=plain(record.editors))
