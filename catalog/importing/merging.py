"""What a paper takes from a record that describes it, field by field.

A manual edit outranks every import, and an empty value never erases. A source that changed its value updates the field;
two sources that disagree do not take turns. A better form of the same value is always taken.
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
from catalog.bibliography.record import TEXT_FIELDS, PaperType, Record, Status
from catalog.bibliography.sameness import title_key
from catalog.bibliography.series import VenueKind, abbreviates, telling_words
from catalog.bibliography.wording import field_label
from catalog.store.updates import MANUAL, Origins

from .merging_bylines import merge_bylines

T = TypeVar("T")

FIELDS = (
    "title", "authors", "editors", "type", "status", "date", *TEXT_FIELDS, "abstract", "links", "keywords", "selected",
    "extras",
)  # fmt: skip
_values_of = attrgetter(*FIELDS)


@dataclass(slots=True)
class Merged:
    record: Record
    origins: Origins
    held: list[str] = field(default_factory=list)  # Edited by hand, and so left alone.
    disputed: list[str] = field(default_factory=list)  # Another source said otherwise first.


def origins_of(record: Record, source: int | str) -> Origins:
    return _all_from(source, tuple(compress(FIELDS, _values_of(record))))


@lru_cache(maxsize=4096)
def _all_from(source: int | str, names: tuple[str, ...]) -> Origins:
    """Shared, since most records of a file fill the same fields."""
    return dict.fromkeys(names, source)


def merge(
    current: Record, origins: Origins, offered: Record, previous: Record | None, source: int, *, prefer: bool = False
) -> Merged:
    """`previous` is what this source said last time. With `prefer`, it wins over other sources."""
    merged = Merged(current, origins)
    taken: dict[str, Any] = {}
    for name in FIELDS:
        ours, theirs = getattr(current, name), getattr(offered, name)
        if not theirs or theirs == ours or theirs is PaperType.MISC:
            continue
        before = getattr(previous, name, None)
        wins = prefer or (bool(before) and before != theirs)
        value = _combined(name, current, offered, before, wins, prefer)
        if origins.get(name) == MANUAL:
            merged.held += [name] if value != ours or _is_dispute(name, current, offered) else []
        elif value != ours:
            taken[name] = value
        elif before != theirs and _is_dispute(name, current, offered):
            merged.disputed.append(name)
    if taken:
        merged.origins = {**origins, **dict.fromkeys(taken, source)}
    if "container" in taken:
        taken["container_is_derived"] = offered.container_is_derived
    merged.record = replace(current, **taken) if taken else current
    return merged


def overruled(paper: Record, offered: Record) -> list[str]:
    """Return the fields in which a record says something else than its paper has."""
    differing = (name for name, ours, theirs in zip(FIELDS, _values_of(paper), _values_of(offered), strict=True)
                 if theirs and theirs != ours and theirs is not PaperType.MISC)  # fmt: skip
    return [name for name in differing if not getattr(paper, name) or _is_dispute(name, paper, offered)]


def kept_though_dropped(previous: Record, offered: Record, paper: Record) -> list[str]:
    """Return the labels of the fields that a source has emptied, and that its paper keeps."""
    emptied = (name for name in FIELDS if getattr(previous, name) and not getattr(offered, name))
    return [field_label(name) for name in emptied if getattr(paper, name)]


def _combined(name: str, current: Record, offered: Record, before: Any, wins: bool, prefer: bool) -> Any:
    ours, theirs = getattr(current, name), getattr(offered, name)
    if name in ("authors", "editors"):
        if name == "editors" and current.authors:  # These are printed names and no more.
            theirs = replace(theirs, names=tuple(replace(n, orcid="", dblp_pid="", homonym="") for n in theirs))
        # Pubshelf's own export bears the paper's key, and only repeats the order that was guessed.
        return merge_bylines(ours, theirs, wins=wins, confirms=offered.key != current.key)
    if name == "links":
        # The address of the DOI is no news to a paper that has the DOI.
        doi = (current.doi or offered.doi).lower()
        news = [link for link in theirs if link in ours or _link_key(link) != link.url or _doi_of(link) != doi]
        return _united(ours, news, set(before or ()) - set(theirs), _link_key)
    if name == "keywords":
        return _united(ours, theirs, before or (), keyword_key)
    if name == "extras":
        known = before or {}
        return {**theirs, **ours} | {k: v for k, v in theirs.items() if prefer or known.get(k, v) != v}
    if not ours or _outranks(name, offered, current):
        return theirs
    return theirs if wins and not _says_less(name, offered, current) else ours


def _doi_of(link: Link) -> str | None:
    return doi_in_url(link.url).lower() or None


def _link_key(link: Link) -> Hashable:
    """Most formats do not say what kind a link is."""
    return link if link.kind in MACHINE_KINDS else link.url


def _united(
    ours: tuple[T, ...], theirs: Iterable[T], before: Iterable[T], key: Callable[[T], Hashable]
) -> tuple[T, ...]:
    """Lists add up across sources, and a source can take back what it gave."""
    offered = {key(item): item for item in theirs}
    withdrawn = set(map(key, before)) - offered.keys()
    kept = [item for item in ours if key(item) not in withdrawn]
    known = set(map(key, kept))
    return (*kept, *(item for item_key, item in offered.items() if item_key not in known))


def _outranks(name: str, one: Record, other: Record) -> bool:
    """Whether `one` has a better form of what `other` says."""
    ours, theirs = getattr(one, name), getattr(other, name)
    match name:
        case "title" | "abstract":
            if ours.as_plain() == theirs.as_plain():
                return bool(ours.is_formatted and not theirs.is_formatted)
            was_shouted = theirs.as_plain().isupper() and not ours.as_plain().isupper()
            return name == "title" and was_shouted and title_key(one) == title_key(other)
        case "date":
            return bool(ours.parts[: len(theirs.parts)] == theirs.parts)
        case "type":
            is_vague = theirs in (PaperType.UNPUBLISHED, PaperType.ARTICLE) and not other.container
            return theirs is PaperType.MISC or (ours is PaperType.PREPRINT and is_vague)
        case "status":
            # Most records call a paper published only by not saying otherwise, so that needs some evidence.
            is_in_print = any(getattr(one, n) and not getattr(other, n) for n in ("pages", "volume", "doi"))
            is_later = list(Status).index(ours) > list(Status).index(theirs)
            return is_later and (ours is not Status.PUBLISHED or is_in_print)
        case "container":
            if one.container_is_derived != other.container_is_derived:
                return other.container_is_derived
            full, short = (telling_words(text, VenueKind.JOURNAL) for text in (ours, theirs))
            return abbreviates(full, short) and len("".join(full)) > len("".join(short))
        case "pages":
            return bool(ours.startswith(f"{theirs}–"))
    return False


def _says_less(name: str, offered: Record, current: Record) -> bool:
    if name == "doi":
        return offered.doi.lower() == current.doi.lower()
    return name == "container" and offered.container_is_derived and not current.container_is_derived


def _is_dispute(name: str, current: Record, offered: Record) -> bool:
    """A difference that an editor would want to hear of, and not one of spelling or detail."""
    ours, theirs = getattr(current, name), getattr(offered, name)
    if name in ("links", "keywords", "extras", "selected") or not ours:
        return False
    if name in ("authors", "editors"):
        return not theirs.and_others and sorted(n.family_key for n in ours) != sorted(n.family_key for n in theirs)
    return folded_words(str(ours)) != folded_words(str(theirs)) and not _outranks(name, current, offered)
