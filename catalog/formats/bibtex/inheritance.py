"""`crossref` and `xdata`: what an entry takes from others, in whichever file they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from catalog.bibliography.limits import MAX_NESTING
from catalog.bibliography.record import PART_TYPES, PaperType

from .types import type_of_entry

# A chapter inherits only these fields. A volume's DOI, URL, abstract and private notes do not describe its chapters.
_FROM_VOLUME = set(
    """author editor booktitle booksubtitle journal journaltitle series volume number edition publisher organization
    institution school address location year month day date isbn issn eventtitle abbr language langid
    acceptancerate acceptance_rate""".split()
)
_NEVER_INHERITED = {"crossref", "xdata", "ids", "key", "label"}
_SYNONYMS = (
    {"date", "year"}, {"date", "month"}, {"date", "day"}, {"journal", "journaltitle"}, {"address", "location"},
    {"title", "subtitle"}, {"booktitle", "booksubtitle"},
)  # fmt: skip


@dataclass(slots=True, eq=False)
class Entry:
    """An entry with its strings expanded."""

    type: str
    key: str
    file: int
    fields: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    missing_parent: str = ""
    is_parent: bool = False
    is_complete: bool = False


def inherit(entries: Sequence[Entry]) -> None:
    # A key in the entry's own file goes before the same key in another.
    by_key: dict[tuple[int | None, str], Entry] = {}
    for entry in entries:
        by_key.setdefault((entry.file, entry.key.lower()), entry)
        by_key.setdefault((None, entry.key.lower()), entry)

    def complete(entry: Entry, trail: tuple[Entry, ...]) -> None:
        if entry.is_complete:
            return
        trail = (*trail, entry)
        keys = [("xdata", key.strip()) for key in entry.fields.pop("xdata", "").split(",")]
        for relation, key in (*keys, ("crossref", entry.fields.pop("crossref", "").strip())):
            if not key:
                continue
            parent = by_key.get((entry.file, key.lower())) or by_key.get((None, key.lower()))
            if parent is None and relation == "crossref" and "title" in entry.fields:
                entry.missing_parent = key  # An earlier or later import may have it.
            elif parent is None:
                entry.notes.append(f"Its {relation} “{key}” is not in this import, so nothing was inherited from it.")
            elif parent in trail:
                circle = trail[trail.index(parent) :]
                keys_in_circle = ", ".join(member.key for member in circle)
                for member in circle:
                    member.notes.append(f"These entries inherit from each other: {keys_in_circle}.")
            elif len(trail) > MAX_NESTING:
                entry.notes.append(f"The chain of crossrefs through “{key}” is more than {MAX_NESTING} long.")
            else:
                complete(parent, trail)
                parent.is_parent = True
                _inherit_from(parent, entry)
        entry.is_complete = True

    for entry in entries:
        if "crossref" in entry.fields or "xdata" in entry.fields:
            complete(entry, ())


def _inherit_from(parent: Entry, child: Entry) -> None:
    inherited = {name: value for name, value in parent.fields.items() if name not in _NEVER_INHERITED}
    child_type = type_of_entry(child.type)
    is_part = child_type in PART_TYPES or child_type == PaperType.ARTICLE
    if parent.type != "xdata" and (is_part or "title" in child.fields):
        inherited = {name: value for name, value in inherited.items() if name in _FROM_VOLUME}
        title = ": ".join(filter(None, (parent.fields.get("title"), parent.fields.get("subtitle"))))
        if child.type == "inbook" and "title" not in child.fields:
            inherited["title"] = title  # Classic BibTeX's @inbook bears the book's title, and a chapter or pages.
        elif is_part and title and not inherited.keys() & {"booktitle", "journal", "journaltitle"}:
            inherited["journal" if child_type == PaperType.ARTICLE else "booktitle"] = title
    own = set(child.fields)
    for name, value in inherited.items():
        if name not in own and not any(name in pair and pair & own for pair in _SYNONYMS):
            child.fields[name] = value
