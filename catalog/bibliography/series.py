"""The series behind a container title: "Proc. of the 40th Int. Conf. on Parallel Processing (ICPP 2011)" is ICPP."""

import re
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from .folding import folded_words
from .identifiers import find_issns
from .record import PART_TYPES, PaperType, Record
from .servers import preprint_server
from .statuses import without_status

MAX_NAME_CHARS = 300


class VenueKind(StrEnum):
    """The kinds of venue in which a paper can appear."""

    JOURNAL = "journal"
    CONFERENCE = "conference"
    WORKSHOP = "workshop"
    PREPRINT_SERVER = "preprint-server"
    BOOK = "book"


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


_SMALL_WORDS = set("the of on and for in a an to de la le des du der die fur und et".split())
_EVENT_WORDS = set(
    """proceedings proc international int intl intern annual ann ieee acm conference conf symposium symp sympos joint
    conferences biennial cvf""".split()
)
_EVENT = re.compile(
    r"\b(?:conferences?|conf\b|symposium|symp\b|workshops?|congress|meeting|colloquium|convention|tagung|konferenz)",
    re.IGNORECASE,
)
_ORDINAL = (
    r"\d+ ?(?:st|nd|rd|th)|(?:(?:twenty|thirty|forty|fifty|sixty)[- ]?)?(?:first|second|third|fourth|fifth|sixth"
    r"|seventh|eighth|ninth|tenth|eleventh|twelfth|\w+teenth|\w+tieth)"
)
_YEAR = r"(?:(?:19|20)\d\d|['’‘`]\d\d)(?!\d)"
_EDITION = re.compile(rf"\b(?:{_ORDINAL})\b\.?|(?<![^\s(-]){_YEAR}|\bannual\b(?! meeting)|^\d+\. ", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:in:? )?(?:the )?(?:(?:\w+[- ]){0,2}proc(?:eedings|s?\b\.?)(?: of| on| for| from)? ?)?(?:the )?",
    re.IGNORECASE,
)
_ACRONYM = r"(?<![\w-])(?=[\w+&/-]*[A-Z][a-z0-9+&/-]*[A-Z])[A-Za-z](?:[A-Za-z+&/-]|\d(?=[A-Za-z]))*[A-Za-z+]"
_DATED = rf"(?:[ -]?{_YEAR}|[ -]?\d\d?\b)"
_DATE_OR_END = re.compile(rf"{_DATED}|$")
# An acronym stands before a year, in brackets, or by itself between punctuation.
_ACRONYM_PLACES = re.compile(
    rf"({_ACRONYM})(?:{_DATED}|(?= [Ww]orkshops\b))"
    rf"|(?:^|\(|, | [-–] |: |(?<= at ))({_ACRONYM})(?=$|[),:]| [-–] | \(| [IVX]+\b)"
)
_NOT_ACRONYMS = re.compile(
    r"(?:(?:IEEE|ACM|IFIP|SIAM|CVF|RSJ|WIC|LNCS|LNAI|CEUR|CEUR-WS|LIPIcs|USA|UK|UAE|ISBN|PhD|WG|TC|[IVXL]+)/?)+"
    r"|(?:[A-Z][a-z]{4,}[-/])+[A-Z][a-z]{2,}|Mc[A-Z][a-z]+"
)
_WORKSHOP_AT = re.compile(rf"([A-Za-z][\w+&/-]*?){_DATED}? ?@ ?({_ACRONYM}|[A-Z][a-z]+)")
_HOST = re.compile(r"(?:\bat|with|part of)(?: the)? $", re.IGNORECASE)
_HOSTED = re.compile(r" workshop (?:on|for)| \w[^,:(]* workshop$", re.IGNORECASE)
# In "Workshop on Graphs, ICML 2020" nothing but knowing ICML shows that the acronym is not the workshop's own.
_KNOWN_HOSTS = set(
    """AAAI ACL CHI COLING CVPR ECAI ECCV ECML EMNLP ESWC Euro-Par ICCV ICLR ICML ICRA ICSE IJCAI IPDPS IROS ISC ISWC
    KDD MICCAI NAACL NeurIPS NIPS SC SIGIR SIGMOD VLDB WWW""".split()
)
_SEGMENT_BREAK = re.compile(r"(, |: | [-–—] |; | ?\(|\),? ?|(?<=[a-z]{6})\. )")
_BOILERPLATE = re.compile(r"\d|\b(?:proceedings|papers|part|volume|held|co-located)\b", re.IGNORECASE)


@lru_cache(maxsize=16384)
def telling_words(name: str, kind: VenueKind) -> tuple[str, ...]:
    """Return the folded words that tell a venue from others: not `of` or `the`, nor an event's `proceedings`."""
    is_event = kind in (VenueKind.CONFERENCE, VenueKind.WORKSHOP)
    words = folded_words(name)
    # In "Physical Review A", the last word is no article.
    significant = [word for word in words[:-1] if word not in _SMALL_WORDS] + words[-1:]
    return tuple(word for word in significant if not (is_event and (word in _EVENT_WORDS or word in _SMALL_WORDS)))


def abbreviates(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
    """Tell whether either name abbreviates the other word by word, as `J. Imag. Syst.` and `Natl. Acad.` do."""
    if len(left) != len(right) or len(left) < 2:
        return False
    # The A of "Physical Review A" is not short for "Applied".
    is_section = left[-1] != right[-1] and min(left[-1], right[-1], key=len) in set("abcdefghi")
    return not is_section and all(map(_word_abbreviates, left, right))


def _word_abbreviates(left: str, right: str) -> bool:
    short, full = sorted((left, right), key=len)
    if full.startswith(short):
        return short == full or (len(short) <= 8 and full != f"{short}s")
    return len(short) <= 4 and short[-1] == full[-1] and bool(re.match(".*".join(map(re.escape, short)), full))


def series_of(record: Record) -> Series | None:
    """Return the journal, conference, workshop, preprint server or book that the record appeared in, or None."""
    title = record.container or (record.title.as_plain() if record.type == PaperType.PROCEEDINGS else "")
    if not title:
        return None
    stream = "/".join(record.likely_dblp_key.split("/")[:2])
    return _series(title[:MAX_NAME_CHARS], record.type, record.venue_abbreviation[:60], record.issn[:100], stream)


@lru_cache(maxsize=16384)
def _series(title: str, type_: PaperType, abbreviation: str, issn: str, stream: str) -> Series | None:
    title = without_status(title)
    if not folded_words(title):
        return None
    if (server := preprint_server(title)) or type_ == PaperType.PREPRINT:
        return Series(VenueKind.PREPRINT_SERVER, server or re.split(r"[\d:,(]", title)[0].strip() or title)
    dated = bool(_EDITION.search(title))
    if type_ == PaperType.ARTICLE and not (_EVENT.search(title) and dated):
        # Some exporters append the abbreviation, as in "Briefings in bioinformatics : BIB".
        name = re.sub(r" : .*| \((?:[A-Z]{2,}|Online|Print|[^()]*, [^()]*)\)$", "", title).rstrip(" ,;")
        short = abbreviation if "." not in abbreviation and " " not in abbreviation else ""
        journal_stream = stream if stream.startswith("journals/") else ""
        return Series(VenueKind.JOURNAL, name or title, short, tuple(find_issns(issn)), journal_stream)
    event = _parse_event(title)
    is_event = type_ in (PaperType.INPROCEEDINGS, PaperType.PROCEEDINGS) or _EVENT.search(title)
    is_numbered = bool(event.acronym) and (
        dated or bool(re.search(rf"{re.escape(event.acronym)}[ -][IVX\d]+\b", title))
    )
    if not (is_event or is_numbered or re.match(r"Proc(?:eedings|\.)", title)):
        return Series(VenueKind.BOOK, title) if type_ in PART_TYPES else None
    if event.acronym or event.parent:
        return event
    if re.fullmatch(_ACRONYM, abbreviation):
        return replace(event, acronym=abbreviation)
    if stream.startswith("conf/") and event.kind == VenueKind.CONFERENCE:
        return replace(event, acronym=stream.removeprefix("conf/").upper())
    return event


def _conference(acronym: str) -> Series:
    return Series(VenueKind.CONFERENCE, acronym, acronym)


def _parse_event(title: str) -> Series:
    if "@" in title and (at := _WORKSHOP_AT.search(title)):
        name = _event_name(title.replace(at[0], "")) if _EVENT.search(title) else ""
        return Series(VenueKind.WORKSHOP, name or at[1], at[1], parent=_conference(at[2]))
    main, _, part = title.rpartition(": ")
    if _has_main_event(main) and part.lower().endswith("workshop"):  # "… Conference: Student Research Workshop"
        whole = _parse_event(main)
        return Series(VenueKind.WORKSHOP, f"{whole.acronym or whole.name}: {part}", parent=whole)
    own_acronym, host_acronym = "", ""
    for found in _ACRONYM_PLACES.finditer(title):
        acronym = found[1] or found[2]
        is_place = found[2] and len(acronym) == 2 and found[0].startswith(",")
        if is_place or _NOT_ACRONYMS.fullmatch(acronym):
            continue
        if re.match(r",? workshop(?:s\b|$)", title[found.end() :], re.IGNORECASE):
            name = f"{acronym} Workshops"
            return Series(VenueKind.WORKSHOP, name, name, parent=_conference(acronym))
        is_host = _HOST.search(title[: found.start()]) or _HOSTED.match(title, found.end()) or acronym in _KNOWN_HOSTS
        if is_host and "workshop" in title.lower():
            host_acronym = host_acronym or acronym
        else:
            own_acronym = own_acronym or acronym
    name = _event_name(
        re.sub(rf"{re.escape(host_acronym)}{_DATED}?", "", title) if host_acronym else title, own_acronym
    )
    if not own_acronym and re.fullmatch(_ACRONYM, name):
        own_acronym = name
    is_workshop = (
        bool(host_acronym) or "workshop" in name.lower() or ("workshop" in title.lower() and not _has_main_event(title))
    )
    kind = VenueKind.WORKSHOP if is_workshop else VenueKind.CONFERENCE
    if not telling_words(name, kind) or telling_words(name, kind) in (("workshop",), tuple(folded_words(own_acronym))):
        name = own_acronym or name or title
    parent = _conference(host_acronym) if host_acronym and host_acronym != own_acronym else None
    if own_acronym and not parent and name.lower().endswith("workshops") and not own_acronym.endswith("W"):
        parent, own_acronym = _conference(own_acronym), f"{own_acronym} Workshops"
    return Series(kind, name[0].upper() + name[1:] if name.split()[0].islower() else name, own_acronym, parent=parent)


def _has_main_event(title: str) -> bool:
    return bool(re.search(r"conference|symposium|congress", title, re.IGNORECASE))


def _event_name(title: str, acronym: str = "") -> str:
    """Return the title without its edition, acronym, place and dates."""
    if inverted := re.fullmatch(r"(.+?)(?: \(.*?\))?(?:, \d{4}\..*\.|,) ([^,]*\b(?:on|of the))", title):
        title = f"{inverted[2]} {inverted[1]}"  # IEEE's "Cluster Computing, 2016 International Conference on".
    pieces = _SEGMENT_BREAK.split(title)
    segments = [_bare_segment(segment, acronym) for segment in pieces[::2]]

    def has_telling_words(segment: str) -> bool:
        return bool(set(telling_words(segment, VenueKind.CONFERENCE)) - {"workshop", "workshops", "european"})

    named = [index for index, segment in enumerate(segments) if has_telling_words(segment)]
    if not named:
        return next(filter(None, segments), "")
    start = next((index for index in named if _EVENT.search(segments[index])), named[0])
    if not _EVENT.search(segments[start]) and start and re.search(r"\d", "".join(pieces[: 2 * start - 1])):
        # After "ICPP 2011," comes a place, and after "ICPP 2011:" a name.
        return segments[start] if pieces[2 * start - 1].strip() not in (",", "),") else ""
    # Commas belong to the name while a list runs on to its "and".
    end = start
    for index in range(start + 1, min(start + 5, len(segments))):
        if pieces[2 * index - 1] != ", " or _BOILERPLATE.search(pieces[2 * index]) or not segments[index]:
            break
        if re.search(r"(?:^| )(?:and|&) ", segments[index]):
            end = index
            break
    return ", ".join(segments[start : end + 1])


def _without_dated(acronym: str, text: str) -> str:
    """Remove the acronym where a year, a number or the end follows it. A regex per acronym would be slow to compile."""
    for found in reversed([*re.finditer(r"(?<!\w)(?=\w)", text)]):
        if text.startswith(acronym, found.start()) and (date := _DATE_OR_END.match(text, found.start() + len(acronym))):
            text = text[: found.start()] + text[date.end() :]
    return text


def _bare_segment(segment: str, acronym: str) -> str:
    if acronym and acronym in segment:
        segment = _without_dated(acronym, segment)
    segment = _OPENING.sub("", " ".join(_EDITION.sub("", segment).split()))
    return re.sub(r"^(?:on|of) | (?:proceedings|at|with)$", "", segment.strip(" -–.'\""), flags=re.IGNORECASE)
