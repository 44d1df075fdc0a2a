"""Merging a record into the paper that it describes, field by field.

A manual edit outranks every import, and an empty value never erases. A source that changed its value updates the field;
two sources that disagree do not take turns. A better form of the same value is always taken, and a value that was
guessed from a PDF gives way to any other.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import compress
from operator import attrgetter
from typing import Any, TypeVar

from msgspec.structs import replace

from catalog.bibliography.folding import folded_words
from catalog.bibliography.identifiers import doi_in_url
from catalog.bibliography.keywords import keyword_key
from catalog.bibliography.links import MACHINE_KINDS, Link
from catalog.bibliography.record import TEXT_FIELDS, THESIS_TYPES, PaperType, Record, Status, text_fields_except
from catalog.bibliography.titles import title_key
from catalog.bibliography.venue_names import abbreviates, plain_words
from catalog.bibliography.wording import field_label
from catalog.store.updates import GUESSED, MANUAL, Origins

from .merging_bylines import merge_bylines

T = TypeVar("T")

FIELDS = (
    "title", "authors", "editors", "type", "status", "date", *TEXT_FIELDS, "abstract", "links", "keywords", "selected",
    "extras",
)  # fmt: skip
_values_of = attrgetter(*FIELDS)

ADDITIVE_FIELDS = ("links", "keywords", "extras", "selected")
_IN_ANY_CITATION = """container venue_abbreviation series volume number pages chapter edition version publisher
    institution organization address genre language doi arxiv pmid dblp_key isbn issn""".split()
# A public paper takes these from a hidden paper or entry only if an editor says so.
PRIVATE_FIELDS = ("abstract", *text_fields_except(*_IN_ANY_CITATION), *ADDITIVE_FIELDS)


@dataclass(slots=True)
class Merged:
    """The result of a merge: the paper's new record, the source of each field, and the fields that were not taken."""

    record: Record
    origins: Origins
    held: list[str] = field(default_factory=list)  # These were edited by hand, and so are left alone.
    disputed: list[str] = field(default_factory=list)  # An earlier record gave these another value.


def origins_of(record: Record, source: int | str) -> Origins:
    """Return origins that attribute each filled field of the record to the source."""
    return _all_from(source, tuple(compress(FIELDS, _values_of(record))))


@lru_cache(maxsize=4096)
def _all_from(source: int | str, names: tuple[str, ...]) -> Origins:
    """Map each name to the source. The result is shared, since most records of a file fill the same fields."""
    return dict.fromkeys(names, source)


def merge(
    current: Record,
    origins: Origins,
    offered: Record,
    previous: Record | None,
    source: int | str,
    *,
    prefer: bool = False,
) -> Merged:
    """Merge `offered` into `current`. `previous` is what the source said last, and `prefer` overrules other sources."""
    merged = Merged(current, origins)
    if source == GUESSED:  # A guess only fills gaps.
        offered = replace(offered, **{name: getattr(current, name) for name in FIELDS if getattr(current, name)})
    taken: dict[str, Any] = {}
    for name in FIELDS:
        old, new = getattr(current, name), getattr(offered, name)
        if not new or new is PaperType.MISC:
            continue
        if origins.get(name) == GUESSED:
            taken[name] = new
            continue
        if new == old:
            continue
        before = getattr(previous, name, None)
        wins = prefer or (bool(before) and before != new)
        value = _merged_value(name, current, offered, before, wins, prefer)
        if origins.get(name) == MANUAL:
            if value != old or _is_dispute(name, current, offered):
                merged.held.append(name)
        elif value != old:
            taken[name] = value
        elif before != new and _is_dispute(name, current, offered):
            merged.disputed.append(name)
    if taken:
        merged.origins = {**origins, **dict.fromkeys(taken, source)}
    if origins.get("container") == GUESSED and taken.get("type", current.type) != current.type:
        taken.setdefault(
            "container", ""
        )  # It named the server of a preprint, which the paper has turned out not to be.
    if "container" in taken:
        taken["container_is_derived"] = offered.container_is_derived
    merged.record = replace(current, **taken) if taken else current
    return merged


def without_private_values(hidden: Record, public: Record) -> tuple[Record, list[str]]:
    """Return a hidden record with a public one's private fields, and the labels of those that it would have changed."""
    names = [
        name for name in PRIVATE_FIELDS if getattr(hidden, name) and getattr(hidden, name) != getattr(public, name)
    ]
    return replace(hidden, **{name: getattr(public, name) for name in names}), list(map(field_label, names))


def overruled(paper: Record, offered: Record) -> list[str]:
    """Return the fields in which a record says something else than its paper has."""
    differing = (name for name, old, new in zip(FIELDS, _values_of(paper), _values_of(offered), strict=True)
                 if new and new != old and new is not PaperType.MISC)  # fmt: skip
    return [name for name in differing if not getattr(paper, name) or _is_dispute(name, paper, offered)]


def kept_though_dropped(previous: Record, offered: Record, paper: Record) -> list[str]:
    """Return the labels of the fields that a source has emptied, and that its paper keeps."""
    emptied = (name for name in FIELDS if getattr(previous, name) and not getattr(offered, name))
    return [field_label(name) for name in emptied if getattr(paper, name)]


def _merged_value(name: str, current: Record, offered: Record, before: Any, wins: bool, prefer: bool) -> Any:
    old, new = getattr(current, name), getattr(offered, name)
    if name in ("authors", "editors"):
        if name == "editors" and current.authors:  # A volume's editors are only printed, so drop their identifiers.
            new = replace(new, names=tuple(replace(editor, orcid="", dblp_pid="", homonym="") for editor in new))
        # Pubshelf's own export bears the paper's key, and only repeats the order that was guessed.
        return merge_bylines(old, new, wins=wins, confirms=offered.key != current.key)
    if name == "links":
        # A link to the DOI adds nothing to a paper that has the DOI.
        doi = (current.doi or offered.doi).lower()
        links = [link for link in new if link in old or _link_key(link) != link.url or _doi_of(link) != doi]
        return _merged_list(old, links, set(before or ()) - set(new), _link_key)
    if name == "keywords":
        return _merged_list(old, new, before or (), keyword_key)
    if name == "extras":
        known = before or {}
        winning = {key: value for key, value in new.items() if prefer or known.get(key, value) != value}
        return {**new, **old, **winning}
    if not old or _outranks(name, offered, current):
        return new
    return new if wins and not _says_less(name, offered, current) else old


def _doi_of(link: Link) -> str | None:
    return doi_in_url(link.url).lower() or None


def _link_key(link: Link) -> Hashable:
    """Return what a link is compared by. That is usually its URL alone, since most formats do not give its kind."""
    return link if link.kind in MACHINE_KINDS else link.url


def _merged_list(
    old: tuple[T, ...], new: Iterable[T], before: Iterable[T], key: Callable[[T], Hashable]
) -> tuple[T, ...]:
    """Return the old items and the new ones, except those that the source gave `before` and has now withdrawn."""
    offered = {key(item): item for item in new}
    withdrawn = set(map(key, before)) - offered.keys()
    kept = [item for item in old if key(item) not in withdrawn]
    known = set(map(key, kept))
    return (*kept, *(item for item_key, item in offered.items() if item_key not in known))


def _outranks(name: str, record: Record, other: Record) -> bool:
    """Tell whether `record` has a better form of the value that `other` has in this field."""
    value, rival = getattr(record, name), getattr(other, name)
    match name:
        case "title" | "abstract":
            if value.as_plain() == rival.as_plain():
                return bool(value.is_formatted and not rival.is_formatted)
            was_shouted = rival.as_plain().isupper() and not value.as_plain().isupper()
            return name == "title" and was_shouted and title_key(record) == title_key(other)
        case "date":
            return bool(value.parts[: len(rival.parts)] == rival.parts)
        case "type":
            is_vague = rival in (PaperType.UNPUBLISHED, PaperType.ARTICLE) and not other.container
            states_degree = rival is PaperType.THESIS and value in THESIS_TYPES
            return rival is PaperType.MISC or states_degree or (value is PaperType.PREPRINT and is_vague)
        case "status":
            # Most records call a paper published only by not saying otherwise, so that needs some evidence.
            evidence = ("pages", "volume", "doi")
            is_in_print = any(getattr(record, detail) and not getattr(other, detail) for detail in evidence)
            is_later = list(Status).index(value) > list(Status).index(rival)
            return is_later and (value is not Status.PUBLISHED or is_in_print)
        case "container":
            if record.container_is_derived != other.container_is_derived:
                return other.container_is_derived
            full, short = plain_words(value), plain_words(rival)
            return abbreviates(full, short) and len("".join(full)) > len("".join(short))
        case "pages":
            return bool(value.startswith(f"{rival}–"))
    return False


def _says_less(name: str, offered: Record, current: Record) -> bool:
    if name == "doi":
        return offered.doi.lower() == current.doi.lower()
    return name == "container" and offered.container_is_derived and not current.container_is_derived


def _is_dispute(name: str, current: Record, offered: Record) -> bool:
    """Tell whether the two differ in this field by more than spelling or detail, so that an editor should know."""
    old, new = getattr(current, name), getattr(offered, name)
    if name in ("links", "keywords", "extras", "selected") or not old:
        return False
    if name in ("authors", "editors"):
        return not new.and_others and sorted(n.family_key for n in old) != sorted(n.family_key for n in new)
    return folded_words(str(old)) != folded_words(str(new)) and not _outranks(name, current, offered)
