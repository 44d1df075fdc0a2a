"""PubMed's MEDLINE format, which it saves as `.nbib` or `.txt`."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from catalog.bibliography.folding import tidy
from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.name_parsing import organisation, parse_name, person, spaced_initials
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import PaperType, Status

from .contract import Document, Reading, UnreadableFileError, within_record_limit
from .draft import Draft, read_record
from .fields import Block, Fields, found_before_bibtex, plain

_TAGGED_LINE = re.compile(r"(?=.{2,4}[-–])([A-Z]{2,4})\s*[-–](?:\s(.*)|$)")
_TYPICAL_LINE = re.compile(r"^(?:PMID[-–]\s?\d|FAU\s[-–]\s\w)", re.MULTILINE)
_SHORT_NAME = re.compile(r"(.+?) ([^\W\d_a-z]{1,5})(?: (Jr|Sr|\d\w\w))?")
_TEXT_TAGS = {"volume": "VI", "number": "IP", "publisher": "PB", "series": "CTI", "edition": "EN", "language": "LA"}
_NAME_TAGS = ("FAU", "AU", "CN", "FED", "ED", "FIR", "IR")  # The last two name an investigator, who is no author.
_OTHER_TAGS = {"AD": "affiliation", "MH": "mesh", "PMC": "pmcid", "TA": "shortjournal", "GR": "funding"}


def recognises(document: Document) -> bool:
    return bool(found_before_bibtex(_TYPICAL_LINE, document.text))


def read(document: Document) -> Iterator[Reading]:
    blocks = within_record_limit(_blocks(document.text))
    if not blocks:
        raise UnreadableFileError("No MEDLINE record was found. Each opens with a line such as “PMID- 123”.")
    for block in blocks:
        yield read_record(partial(_fill, block), line=block.line, text=block.text)


def _blocks(text: str) -> Iterator[Block]:
    block: Block | None = None
    has_title = after_blank = False
    for number, line in enumerate(text.split("\n"), 1):
        if tagged := _TAGGED_LINE.match(line):
            # Records from other databases have no PMID, and only the blank line parts them.
            opens = tagged[1] == "PMID" or (block and block.tagged[0][0] != "PMID" and after_blank and has_title)
            if block is None or opens:
                if block:
                    yield block
                block, has_title = Block(number), False
            block.add(tagged[1], tagged[2] or "")
            has_title |= tagged[1] == "TI"
        elif block and line.strip():
            block.continue_value(line)
        if block:
            block.lines.append(line)
        after_blank = not line.strip()
    if block:
        yield block


def _fill(block: Block, draft: Draft) -> None:
    pairs = [(tag, tidy(" ".join(lines))) for tag, lines in block.tagged]
    fields = Fields(pairs)
    draft.has_added_full_stop = True
    draft.set("pmid", fields.take_one("PMID"))
    draft.type = PaperType.ARTICLE
    if "BTI" in fields:
        draft.type = PaperType.INCOLLECTION if "TI" in fields else PaperType.BOOK
        fields.move(draft, {"address": "PL"})  # For a journal, this is only its country.
    if "Preprint" in fields.peek("PT"):
        draft.type = PaperType.PREPRINT
    if "Retracted Publication" in fields.peek("PT"):
        draft.status = Status.RETRACTED
    title = fields.take_one("TI") or fields.take_one("BTI") or fields.take_one("TT")
    draft.title = from_exporter(re.sub(r"^\[([^\]]*)\]\.?$", r"\1", title))  # Brackets mark a translation.
    draft.abstract = from_exporter(fields.take_one("AB"))
    draft.authors, draft.editors = _byline(pairs, "FAU", "AU", "CN"), _byline(pairs, "FED", "ED", "")
    fields.take("FAU", "AU", "CN", "FED", "ED")
    draft.set_date(fields.take_one("DP"))
    fields.move(draft, _TEXT_TAGS | {"container": "JT BTI TA", "pages": "PG"})
    for tag in ("LID", "AID"):
        for text in fields.take(tag):
            if text.endswith("[doi]"):
                draft.set("doi", text)
            elif tag == "LID" and "pages" not in draft.values and re.fullmatch(r"e?\d{1,8}(?: \[pii\])?", text):
                draft.set("pages", text.split()[0])
            else:
                fields.put_back(tag, [text])
    for text in dict.fromkeys(text.split()[0] for text in fields.take("IS", "ISBN")):
        draft.set_standard_number(text)
    draft.add_keywords(plain(keyword).lstrip("*") for keyword in fields.take("OT"))
    fields.keep_rest(draft, "medline-", _OTHER_TAGS)


def _byline(pairs: list[tuple[str, str]], full_tag: str, short_tag: str, group_tag: str) -> Byline:
    """Return the names under these tags. Each has a full form (not in older records), a short one, perhaps an ORCID."""
    names: list[Name] = []
    previous = last_named = ""
    for tag, value in pairs:
        name = None
        if tag == full_tag:
            name = parse_name(value)
        elif tag == short_tag and previous != full_tag:
            short = _SHORT_NAME.fullmatch(value[:600])
            name = person(short[1], spaced_initials(short[2]), short[3] or "") if short else parse_name(value)
        elif tag == group_tag:
            name = organisation(value)
        elif tag == "AUID" and last_named in (full_tag, short_tag) and names and (orcid := parse_orcid(value)):
            names[-1] = replace(names[-1], orcid=orcid)
        names += filter(None, [name])
        previous, last_named = tag, tag if tag in _NAME_TAGS else last_named
    people = tuple(name for name in names if name.full_family.rstrip(".") != "et al")
    return Byline(people, and_others=0 < len(people) < len(names))
