"""What shows two events to be two series, although they share an acronym or the telling words of their names."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from .events import EVENT_NOUN
from .folding import folded_words
from .series import Series, VenueKind
from .venue_names import event_words, stands_for

# Too many events have these words for them to show that two are one.
_COMMON_STEMS = set("work comp syst info appl tech scie euro univ inst soci asso cong meet".split())
# Two names that each have a word of one row, and not the same, are two events'. The aliases leave these words out.
_QUALIFIERS = (
    {"conference": "conference", "conf": "conference", "symposium": "symposium", "symp": "symposium"},
    {"acm": "acm", "ieee": "ieee"},
)


class KnownSeries(NamedTuple):
    """A venue with all the names and folded acronyms that it has been given."""

    kind: VenueKind
    names: Sequence[str]
    acronyms: Sequence[str]


def acronym_conflict(series: Series, known: KnownSeries) -> bool:
    """Tell whether the names show that a series and a venue with one acronym are two series."""
    stems = _stems(series.name) if series.words else set()
    known_stems = [_stems(name) for name in known.names]
    if not stems or not any(known_stems):
        return False
    # A volume's title changes from year to year, so one word will do. An event's own name must half agree.
    return not any(
        stems & other and (2 * len(stems & other) >= min(len(stems), len(other)) or _is_subject(name, series.name))
        for name, other in zip(known.names, known_stems, strict=True)
    )


def name_conflict(series: Series, known_name: str, known: KnownSeries) -> str:
    """Return why a series is not the venue that has its telling words in `known_name`, or "" if nothing says so."""
    if any(_are_one_acronym(series.acronym_key, acronym) for acronym in known.acronyms):
        return ""
    return next((reason for reason, applies in _NAME_CONFLICTS if applies(series, known_name, known)), "")


def _stems(name: str) -> set[str]:
    return {word[:4] for word in event_words(name)} - _COMMON_STEMS


def _is_subject(*names: str) -> bool:
    """Tell whether any of the names is a bare subject, such as "Parallel Processing", and not an event's name."""
    return not all(map(EVENT_NOUN.search, names))


def _are_one_acronym(one: str, other: str) -> bool:
    """Tell whether two acronyms differ at most by an organiser or a partner, as SAC and ACM-SAC do."""
    shorter, longer = sorted((one, other), key=len)
    return shorter == longer or bool(len(shorter) > 2 and re.fullmatch(rf".{{3,}}{re.escape(shorter)}", longer))


def _has_other_acronym(series: Series, known_name: str, known: KnownSeries) -> bool:
    if not (series.acronym and known.acronyms):
        return False
    # NIPS became NeurIPS. A long name that spells both is hardly two events'.
    acronyms = (series.acronym, *known.acronyms)
    return len(series.words) < 4 or not all(stands_for(acronym, series.name) for acronym in acronyms)


def is_others_subtitle(series: Series, known_name: str, known: KnownSeries) -> bool:
    """Tell whether the two are like "Euro-Par: Parallel Processing" and the "Conference on Parallel Processing"."""
    if series.acronym and _is_subject(series.name) and not _is_subject(known_name):
        return not stands_for(series.acronym, known_name)
    if known.acronyms and _is_subject(known_name) and not _is_subject(series.name):
        return not any(stands_for(acronym, series.name) for acronym in known.acronyms)
    return False


def _has_other_qualifier(series: Series, known_name: str, known: KnownSeries) -> bool:
    words, known_words = folded_words(series.name), folded_words(" ".join(known.names))
    for meanings in _QUALIFIERS:
        own, other = ({meanings[word] for word in name if word in meanings} for name in (words, known_words))
        if own and other and own.isdisjoint(other):
            return True
    return ("joint" in words) != ("joint" in folded_words(known_name)) and not _is_subject(series.name, known_name)


def _is_hosted_elsewhere(series: Series, known_name: str, known: KnownSeries) -> bool:
    return series.parent is not None and known.kind == VenueKind.CONFERENCE and not _is_subject(known_name)


_NAME_CONFLICTS: tuple[tuple[str, Callable[[Series, str, KnownSeries], bool]], ...] = (
    ("they have different acronyms", _has_other_acronym),
    ("the name is only the subtitle of a volume whose acronym does not fit", is_others_subtitle),
    ("one is a symposium, a joint conference or another society's", _has_other_qualifier),
    ("a workshop at one conference is not another conference", _is_hosted_elsewhere),
)
