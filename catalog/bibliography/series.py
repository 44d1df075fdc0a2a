"""The series behind a container title: "Proc. of the 40th Int. Conf. on Parallel Processing (ICPP 2011)" is ICPP."""

import re
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from .events import ACRONYM, EDITION, EVENT_NOUN, Event, parse_event
from .folding import folded_words
from .identifiers import find_issns
from .record import PART_TYPES, PaperType, Record
from .servers import preprint_server
from .statuses import without_status
from .venue_names import abbreviates, event_words, journal_name, plain_words, stands_for, without_additions

MAX_NAME_CHARS = 300


class VenueKind(StrEnum):
    """The kinds of venue in which a paper can appear."""

    JOURNAL = "journal"
    CONFERENCE = "conference"
    WORKSHOP = "workshop"
    PREPRINT_SERVER = "preprint-server"
    BOOK = "book"


EVENT_KINDS = (VenueKind.CONFERENCE, VenueKind.WORKSHOP)


class Series(Struct, frozen=True):
    """A venue across all its years and volumes. A workshop's `parent` is the conference that hosts it."""

    kind: VenueKind
    name: str
    acronym: str = ""
    issns: tuple[str, ...] = ()
    dblp_stream: str = ""  # Only a journal has one, such as `journals/tpds`. A conference goes by its acronym.
    parent: "Series | None" = None

    @property
    def words(self) -> tuple[str, ...]:
        """The words that tell this series from others. Empty if only its acronym is known, unless it is a journal."""
        return (
            () if self.name == self.acronym and self.kind != VenueKind.JOURNAL else telling_words(self.name, self.kind)
        )

    @property
    def acronym_key(self) -> str:
        return "".join(folded_words(self.acronym))


@lru_cache(maxsize=16384)
def telling_words(name: str, kind: VenueKind) -> tuple[str, ...]:
    """Return the folded words that tell a venue from others: not `of` or `the`, nor an event's `proceedings`."""
    return event_words(name) if kind in EVENT_KINDS else plain_words(name)


def series_of(record: Record, *, as_type: PaperType | None = None) -> Series | None:
    """Return the journal, conference, workshop, preprint server or book that the record appeared in, or None."""
    title = record.container or (record.title.as_plain() if record.type == PaperType.PROCEEDINGS else "")
    if not title:
        return None
    stream = "/".join(record.likely_dblp_key.split("/")[:2])
    type_ = as_type or record.type
    return _series(title[:MAX_NAME_CHARS], type_, record.venue_abbreviation[:60], record.issn[:100], stream)


@lru_cache(maxsize=16384)
def _series(title: str, type_: PaperType, abbreviation: str, issn: str, stream: str) -> Series | None:
    title = without_status(title)
    if not folded_words(title):
        return None
    if (server := preprint_server(title)) or type_ == PaperType.PREPRINT:
        return Series(VenueKind.PREPRINT_SERVER, server or re.split(r"[\d:,(]", title)[0].strip() or title)
    if type_ == PaperType.ARTICLE:
        title = without_additions(title)
    dated = bool(EDITION.search(title))
    if type_ == PaperType.ARTICLE and not (EVENT_NOUN.search(title) and dated):
        # Some exporters append the abbreviation, as in "Briefings in bioinformatics : BIB".
        name = re.sub(r" : .*| \((?:[A-Z]{2,}|Online|Print|[^()]*, [^()]*)\)$", "", title).rstrip(" ,;")
        short = abbreviation if "." not in abbreviation and " " not in abbreviation else ""
        journal_stream = stream if stream.startswith("journals/") else ""
        return Series(VenueKind.JOURNAL, name or title, short, tuple(find_issns(issn)), journal_stream)
    event = _series_of_event(parse_event(title))
    is_event = type_ in (PaperType.INPROCEEDINGS, PaperType.PROCEEDINGS) or EVENT_NOUN.search(title)
    is_numbered = bool(event.acronym) and (
        dated or bool(re.search(rf"{re.escape(event.acronym)}[ -][IVX\d]+\b", title))
    )
    if not (is_event or is_numbered or re.match(r"Proc(?:eedings|\.)", title)):
        return Series(VenueKind.BOOK, title) if type_ in PART_TYPES else None
    if event.acronym or event.parent:
        return event
    if re.fullmatch(ACRONYM, abbreviation):
        return replace(event, acronym=abbreviation)
    if stream.startswith("conf/") and event.kind == VenueKind.CONFERENCE:
        return replace(event, acronym=stream.removeprefix("conf/").upper())
    return event


def _series_of_event(event: Event) -> Series:
    kind = VenueKind.WORKSHOP if event.is_workshop else VenueKind.CONFERENCE
    return Series(kind, event.name, event.acronym, parent=_series_of_event(event.host) if event.host else None)


@lru_cache(maxsize=16384)
def could_be_one_series(one: Series, other: Series) -> bool:
    """Tell whether two descriptions of a paper could mean one venue. That takes less than joining two venues does."""
    if set(one.issns) & set(other.issns):
        return True
    if one.acronym and other.acronym:
        return one.acronym_key == other.acronym_key
    if one.words and (one.words == other.words or abbreviates(one.words, other.words)):
        return True
    if journal_name(one.name).could_be(journal_name(other.name)):
        return True
    # A paper at a conference's workshop is often given again at the conference itself.
    is_same_rank = (one.kind == VenueKind.WORKSHOP) == (other.kind == VenueKind.WORKSHOP)
    return any(
        (is_same_rank or not (short.parent or full.parent or short.kind == VenueKind.WORKSHOP))
        and _is_acronym_of(short, full, is_same_rank)
        for short, full in ((one, other), (other, one))
    )


def _is_acronym_of(short: Series, full: Series, is_same_rank: bool) -> bool:
    """Tell whether one series is known only by an acronym, as a hand-entered "ICML 2027" is, that fits the other."""
    if not re.fullmatch(ACRONYM, short.name):
        return False
    is_hosted = not is_same_rank and short.name in full.name.split()
    return not is_hosted and stands_for(short.name, full.name)
