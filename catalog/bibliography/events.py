"""Reading a conference's or workshop's name, acronym and host out of the title of its proceedings."""

import re

from msgspec import Struct
from msgspec.structs import replace

from .folding import folded_letters, folded_words
from .venue_names import event_words, is_subsequence


class Event(Struct, frozen=True):
    """A conference or workshop without its edition, place and dates. A workshop may name its `host`."""

    name: str
    acronym: str = ""
    is_workshop: bool = False
    host: "Event | None" = None


EVENT_NOUN = re.compile(
    r"\b(?:conferences?|conf\b|symposium|symp\b|workshops?|congress|meeting|colloquium|convention|tagung|konferenz)",
    re.IGNORECASE,
)
_ORDINAL = (
    r"\d+\.? ?(?:st|nd|rd|th)|(?:(?:twenty|thirty|forty|fifty|sixty)[- ]?)?(?:first|second|third|fourth|fifth|sixth"
    r"|seventh|eighth|ninth|tenth|eleventh|twelfth|\w+teenth|\w+tieth)(?![- ](?:order|century)\b)"
)
_YEAR = r"(?:['’‘`]?(?:19|20)\d\d|['’‘`]\d\d)(?!\d)"
# "Annual" is part of the name in "Annual Meeting" and "USENIX Annual Technical Conference".
EDITION = re.compile(
    rf"\b(?:{_ORDINAL})\b\.?|(?<![^\s(-]){_YEAR}|\bannual\b(?! meeting| technical)|^\d+\. ", re.IGNORECASE
)
_OPENING = re.compile(
    r"^(?:in:? )?(?:the )?(?:(?:\w+[- ]){0,2}proc(?:eedings?|s?\b\.?)(?: (?:of|on|for|from|der|des)\b)* ?)?(?:the )*",
    re.IGNORECASE,
)
ACRONYM = r"(?<![\w-])(?=[\w+&/-]*[A-Z][a-z0-9+&/-]*[A-Z])[A-Za-z](?:[A-Za-z+&/-]|\d(?=[A-Za-z]))*[A-Za-z+]"
_DATED = rf"(?:[ -]?{_YEAR}|[ -]?\d\d?\b)"
_DATE_OR_END = re.compile(rf"{_DATED}|$")
_ACRONYM_PLACES = re.compile(
    rf"({ACRONYM})(?:{_DATED}|(?= [Ww]orkshops\b))"  # Before a year or a number.
    rf"|(?:^|\(|, | [-–] |: |(?<= at ))({ACRONYM})(?=$|[),:]| [-–] | \(| [IVX]+\b)"  # Alone between punctuation.
    rf"|\(([A-Z][a-z]{{3,}})[ -]?{_YEAR}\)"  # Any name in brackets with a year, as in "(Calculemus 2003)".
)
_NOT_ACRONYMS = (
    # Organisers and publishers, each of many conferences.
    "IEEE|IEE|IET|ACM|IFIP|IFAC|SIAM|CVF|RSJ|WIC|USENIX|ASME|ASCE|AIAA|SAE|SPIE|IASTED|WSEAS|WG|TC",
    "LNCS|LNAI|LNBIP|CCIS|CEUR|CEUR-WS|LIPIcs|PMLR",  # Book series.
    "USA|UK|UAE",  # Countries.
    "ISBN|PhD|[IVXL]+",  # Other words in capitals.
    "January|February|March|April|June|July|August|September|October|November|December|Spring|Summer|Fall|Winter",
)
_NOT_AN_ACRONYM = re.compile(
    rf"(?:(?:{'|'.join(_NOT_ACRONYMS)})/?)+|(?:[A-Z][a-z]{{4,}}[-/])+[A-Z][a-z]{{2,}}|Mc[A-Z][a-z]+|Pre-Conference"
)
# An organisation's name and the place before it, as in "… Days of the University of Northmoor".
_ORGANISER = re.compile(
    r"(?:^|[.,:;–-] |\b(?:of|at|by|der|des|de|del|della|da|do) (?:the |la )?)"
    r"(?P<name>(?:(?!on )[^\s.,:;]+ ){0,4}?(?:universi|institut|societ|société|sociedad|associa|asocia|academ|akadem"
    r"|federa|council|college|gesellschaft|facult|foundation|cent(?:re|er)\b|union\b|school of)[^:;()]*)$",
    re.IGNORECASE,
)
_WORKSHOP_AT = re.compile(rf"([A-Za-z][\w+&/-]*?){_DATED}? ?@ ?({ACRONYM}|[A-Z][a-z]+)")
_HOST = re.compile(r"(?:\bat|with|part of)(?: the)? $", re.IGNORECASE)
_HOSTED = re.compile(r" workshop (?:on|for)| \w[^,:(]* workshops?(?:$| [-–] )", re.IGNORECASE)
# In "Workshop on Graphs, ICML 2020" nothing but knowing ICML shows that the acronym is not the workshop's own.
_KNOWN_HOSTS = set(
    """AAAI ACL CHI COLING CVPR ECAI ECCV ECML EMNLP ESWC Euro-Par ICCV ICLR ICML ICRA ICSE IJCAI IPDPS IROS ISC ISWC
    KDD MICCAI NAACL NeurIPS NIPS SC SIGIR SIGMOD VLDB WWW""".split()
)
_CO_LOCATED = re.compile(
    r"[,.]? \(?(?:(?:held )?(?:co-?located|collocated|in conjunction|jointly|affiliated|associated) (?:with|to)"
    r"|(?:held )?as part of|(?:held )?at(?= the [^,]*(?:conference|symposium|congress))) ",
    re.IGNORECASE,
)
_THEN_WORKSHOP = re.compile(r"(?:[,:.] | [-–] | ?— ?)(?=[^,:—]*\bworkshop\b(?! proceedings|,| papers))", re.IGNORECASE)
_NEXT_EVENT = re.compile(
    rf"(?:,| and|, and)(?: the)? (?:{_ORDINAL}) (?:\w+ ){{0,3}}(?:conference|symposium|workshop) (?:on|of) ",
    re.IGNORECASE,
)
_SEGMENT_BREAK = re.compile(r"(, |: | [-–—] |; | ?\(|\),? ?|(?<=[a-z]{6})\. )")
_BOILERPLATE = re.compile(r"\d|\b(?:proceedings|papers|part|volume|held|co-located)\b", re.IGNORECASE)
# A name needs more than these words.
_VAGUE_WORDS = set("workshop workshops european congress meeting colloquium part volume vol i ii iii iv".split())


def parse_event(title: str) -> Event:
    """Return the event whose proceedings have this title. Of several events in one volume, that is the first."""
    # Google Scholar leaves braces in its titles, as in "({USENIX}{ATC} 19)".
    title = title.replace("}{", " ").replace("{", "").replace("}", "")
    if "@" in title and (at := _WORKSHOP_AT.search(title)):
        name = _event_name(title.replace(at[0], "")) if EVENT_NOUN.search(title) else ""
        return Event(name or at[1], at[1], True, Event(at[2], at[2]))
    if (joint := _NEXT_EVENT.search(title)) and _names_an_event(title[: joint.start()]):
        title = title[: joint.start()]
    return _co_located_event(title) or _workshop_of_conference(title) or _single_event(title)


def _co_located_event(title: str) -> Event | None:
    """Read "Workshop on Ropes, co-located with the Conference on Fog", whose second half must not name the series."""
    found = _CO_LOCATED.search(title)
    if not found or not EVENT_NOUN.search(own_title := title[: found.start()]) or not _has_telling_words(own_title):
        return None
    event, host = _single_event(own_title), _single_event(title[found.end() :].removesuffix(")") or title)
    is_named = host.acronym or _has_main_event(host.name)
    return replace(event, host=host) if event.is_workshop and is_named and not event.host else event


def _workshop_of_conference(title: str) -> Event | None:
    """Read "Conference on Fog (FOG 2021): Student Workshop" and "Conference on Fog, Workshop on Ropes"."""
    found = _THEN_WORKSHOP.search(title) if "orkshop" in title else None
    if not found or not _has_main_event(main := title[: found.start()]) or "workshop" in main.lower():
        return None
    host, part = _single_event(main), title[found.end() :]
    if re.search(r"workshop (?:on|for) ", part, re.IGNORECASE):
        return replace(_single_event(part), host=host)
    return Event(f"{host.acronym or host.name}: {part}", "", True, host)


def _single_event(title: str) -> Event:
    own_acronym, host_acronym = "", ""
    for found in _ACRONYM_PLACES.finditer(title):
        acronym = found[1] or found[2] or found[3]
        is_place = found[2] and len(acronym) == 2 and found[0].startswith(",")
        is_organisers = found[2] and _is_organisers_acronym(acronym, title[: found.start()])
        if is_place or is_organisers or _NOT_AN_ACRONYM.fullmatch(acronym):
            continue
        if re.match(r",? workshop(?:s\b|$)", title[found.end() :], re.IGNORECASE):
            name = f"{acronym} Workshops"
            return Event(name, name, True, Event(acronym, acronym))
        is_host = _HOST.search(title[: found.start()]) or _HOSTED.match(title, found.end()) or acronym in _KNOWN_HOSTS
        if is_host and "workshop" in title.lower():
            host_acronym = host_acronym or acronym
        else:
            own_acronym = own_acronym or acronym
    without_host = re.sub(rf"{re.escape(host_acronym)}{_DATED}?", "", title) if host_acronym else title
    name = _event_name(without_host, own_acronym)
    if not own_acronym and re.fullmatch(ACRONYM, name):
        own_acronym = name
    is_workshop = (
        bool(host_acronym) or "workshop" in name.lower() or ("workshop" in title.lower() and not _has_main_event(title))
    )
    if not _has_telling_words(name) or event_words(name) == tuple(folded_words(own_acronym)):
        name = own_acronym or name or title
    host = Event(host_acronym, host_acronym) if host_acronym and host_acronym != own_acronym else None
    if own_acronym and not host and name.lower().endswith("workshops") and not own_acronym.endswith("W"):
        host, own_acronym = Event(own_acronym, own_acronym), f"{own_acronym} Workshops"
    return Event(
        name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name, own_acronym, is_workshop, host
    )


def _is_organisers_acronym(acronym: str, before: str) -> bool:
    """Tell whether an acronym is that of the organisation named just before it, which may hold other events too.

    The "Annual Meeting of the Association for Tides (AT)" has no other name than its organiser's, and keeps it.
    """
    organiser = _ORGANISER.search(before.rstrip(" (,"))
    while organiser and (shorter := _ORGANISER.search(organiser.string, organiser.start() + 1)):
        organiser = shorter
    if not organiser or EVENT_NOUN.search(organiser["name"]):
        return False
    rest = EDITION.sub("", before[: organiser.start("name")])
    has_own_name = _has_telling_words(rest) or "workshop" in rest.lower()
    return has_own_name and is_subsequence(folded_letters(acronym), folded_letters(organiser["name"]))


def _has_main_event(title: str) -> bool:
    return bool(re.search(r"conference|symposium|congress", title, re.IGNORECASE))


def _has_telling_words(text: str) -> bool:
    return not _VAGUE_WORDS.issuperset(event_words(text))


def _names_an_event(text: str) -> bool:
    name = _event_name(text)
    return bool(EVENT_NOUN.search(name)) and _has_telling_words(name)


def _event_name(title: str, acronym: str = "") -> str:
    """Return the title without its edition, acronym, place and dates."""
    if inverted := re.fullmatch(r"(.+?)(?: \(.*?\))?(?:, \d{4}\..*\.|,) ([^,]*\b(?:on|of the))", title):
        title = f"{inverted[2]} {inverted[1]}"  # IEEE's "Cluster Computing, 2016 International Conference on".
    pieces = _SEGMENT_BREAK.split(title)
    segments = [_bare_segment(segment, acronym) for segment in pieces[::2]]
    named = [index for index, segment in enumerate(segments) if _has_telling_words(segment)]
    if not named:
        return next(filter(None, segments), "")
    start = next((index for index in named if EVENT_NOUN.search(segments[index])), named[0])
    if not EVENT_NOUN.search(segments[start]) and start and re.search(r"\d", "".join(pieces[: 2 * start - 1])):
        # After "ICPP 2011," comes a place, and after "ICPP 2011:" a name.
        return segments[start] if pieces[2 * start - 1].strip() not in (",", "),") else ""
    is_bare_subject = len(event_words(segments[0])) <= 2 and not (acronym or EVENT_NOUN.search(title))
    if is_bare_subject and ": " in pieces[1:2] and not _BOILERPLATE.search(title):
        return title  # "Artificial Intelligence: Methods and Systems" needs its subtitle to be told from others.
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
            before, after = text[: found.start()], text[date.end() :]
            # In "Joint Conference of ASCM 2009 and MACIS 2009" the name cannot do without it.
            is_listed = after.startswith((" and ", " & ")) or before.endswith((" and ", " & "))
            text = before + (acronym if is_listed else "") + after
    return text


def _bare_segment(segment: str, acronym: str) -> str:
    if acronym and acronym in segment:
        segment = _without_dated(acronym, segment)
    segment = _OPENING.sub("", " ".join(EDITION.sub("", segment).split())).strip(" -–.'\"")
    return re.sub(r"^(?:on|of) |(?: (?:proceedings|at|with|of|the))+$", "", segment, flags=re.IGNORECASE)
