"""RIS as Scopus, Web of Science, EndNote, Zotero, Mendeley and publishers write it."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from catalog.bibliography.folding import tidy
from catalog.bibliography.keywords import split_keywords
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.links import LinkKind, web_addresses
from catalog.bibliography.pages import page_ends
from catalog.bibliography.record import PART_TYPES, VOLUME_TYPES, PaperType, Record
from catalog.bibliography.statuses import status_opening

from .annex import annex_after, annex_lines, apply_annex, split_annex
from .contract import Document, Reading, UnreadableFileError, within_record_limit
from .draft import Draft, read_record
from .fields import (
    ISSUED_BY_INSTITUTION,
    Block,
    Fields,
    found_before_bibtex,
    joined_pages,
    listed_names,
    mend_book_roles,
    names_to_list,
    plain,
    set_pubmed_id,
    set_standard_numbers,
    set_year_and_date,
)
from .type_names import type_in

_TAGGED_LINE = re.compile(r"[ \t]*([A-Z][A-Z0-9])([ \t\xa0]{0,3})[-–](?:[ \t\xa0]+(.*)|$|(?<=  -)(.*))")
_FIRST_LINE = re.compile(r"^[ \t]*TY[ \t\xa0]{0,3}[-–][ \t\xa0]*[A-Za-z]", re.MULTILINE)
_END = re.compile(r"[ \t]*ER(?:[ \t\xa0]{0,3}[-–])?\s*(?=TY\s+-|$)")
_COMMON_TAGS = frozenset("AU A1 A2 TI T1 T2 JO JF PY Y1 DA VL IS SP EP DO UR AB KW PB SN".split())

_TYPE_TAGS = {
    PaperType.ARTICLE: "JOUR EJOUR MGZN NEWS INPR JFULL ABST",
    PaperType.INPROCEEDINGS: "CPAPER CONF",
    PaperType.BOOK: "BOOK EBOOK EDBOOK",
    PaperType.INCOLLECTION: "CHAP ECHAP ENCYC DICT",
    PaperType.THESIS: "THES",
    PaperType.TECHREPORT: "RPRT GOVDOC STAND",
    PaperType.SOFTWARE: "COMP",
    PaperType.DATASET: "DATA DBASE AGGR",
    PaperType.PATENT: "PAT",
    PaperType.BOOKLET: "PAMP",
    PaperType.UNPUBLISHED: "UNPB MANSCPT",
    PaperType.MISC: "GEN",
}
_TYPES = {tag: type_ for type_, tags in _TYPE_TAGS.items() for tag in tags.split()}
_WRITTEN_TYPES = {type_: tags.split()[0] for type_, tags in _TYPE_TAGS.items()} | {
    PaperType.PREPRINT: "JOUR",
    PaperType.PROCEEDINGS: "CONF",
    PaperType.INBOOK: "CHAP",
    PaperType.PHDTHESIS: "THES",
    PaperType.MASTERSTHESIS: "THES",
    PaperType.MANUAL: "GEN",
}
# The first tag of each field is the one that is written.
_TEXT_TAGS = {
    "series": "T3", "volume": "VL", "number": "IS CP", "edition": "ET", "address": "CY PP PI", "language": "LA",
    "doi": "DO DI",
}  # fmt: skip
_OTHER_TAGS = {
    "AD": "affiliation", "AN": "accession-number", "CN": "call-number", "DB": "database", "DP": "database-provider",
    "ST": "shorttitle", "J2": "shortjournal", "JA": "shortjournal", "Y2": "urldate", "N1": "annote", "FU": "funding",
    "RN": "research-notes", "M3": "work-type", "A3": "series-editor", "A4": "translator", "ID": "record-number",
}  # fmt: skip
_ANNEX_TAG = "U1"


def recognises(document: Document) -> bool:
    return bool(found_before_bibtex(_FIRST_LINE, document.text))


def read(document: Document) -> Iterator[Reading]:
    blocks = within_record_limit(_blocks(document.text))
    if not blocks:
        raise UnreadableFileError("No RIS record was found. Each opens with a line such as “TY  - JOUR”.")
    for block in blocks:
        yield read_record(partial(_fill_from_block, block), line=block.line, text=block.text)


def _tagged_lines(text: str) -> Iterator[tuple[int, str, str, str]]:
    """Yield each line's number, tag, value and source text. The tag is empty for the rest of a wrapped value."""
    gap = 2
    for number, line in enumerate(text.split("\n"), 1):
        if end := _END.match(line):  # Where files were joined, the next record may follow on the same line.
            yield number, "ER", "", end[0]
            line = line[end.end() :]
        tagged = _TAGGED_LINE.match(line)
        if tagged and tagged[1] == "TY":
            gap = min(len(tagged[2]), 2)
        # "UK - based" opening a wrapped line is no tag, in a file whose tags have two spaces.
        if tagged and (len(tagged[2]) >= gap or tagged[1] in _COMMON_TAGS):
            yield number, tagged[1], tagged[3] or tagged[4] or "", line
        else:
            yield number, "", line, line


def _blocks(text: str) -> Iterator[Block]:
    """Yield a Block for each record, skipping text between records, such as a database's heading."""
    block: Block | None = None
    has_type = False
    for number, tag, value, source in _tagged_lines(text):
        if block and tag == "TY" and has_type:
            yield block
            block = None
        if block is None:
            if tag in ("", "ER"):
                continue
            block, has_type = Block(number), False
        block.lines.append(source)
        has_type |= tag == "TY"
        if tag:
            block.add(tag, value)
        else:
            block.continue_value(value)
        if tag == "ER":
            yield block
            block = None
    if block:
        yield block


def _fill_from_block(block: Block, draft: Draft) -> None:
    if block.tagged[-1][0] != "ER":
        draft.note("Its closing “ER  -” line is missing, so it may be cut off.")
    _fill(block.fields(), draft)


def _fill(fields: Fields, draft: Draft) -> None:
    annex, others = split_annex(fields.take(_ANNEX_TAG))
    fields.put_back(_ANNEX_TAG, others)
    if not "".join(fields.peek("ID")).isdigit():  # A bare number is EndNote's count of its records.
        draft.key = fields.take_one("ID")
    tag = tidy(fields.take_one("TY")).upper()
    if _TYPES.get(tag) == PaperType.BOOK:
        mend_book_roles(fields, "AU", "A2", "A3", is_edited=tag == "EDBOOK")
    draft.authors = listed_names(fields.take_lines("AU", "A1"), draft.note)
    draft.editors = listed_names(fields.take_lines("A2", "ED"), draft.note)
    draft.type = _type(tag, fields, draft)
    title = fields.take_one("TI", "T1", "CT") or (fields.take_one("BT") if draft.type in VOLUME_TYPES else "")
    fields.drop_value(title, "ST")
    draft.title = from_exporter(title)
    draft.abstract = from_exporter(fields.take_one("AB", "N2"))
    set_year_and_date(draft, fields.take_one("PY", "Y1").strip("/"), fields.take_one("DA", "Y1").strip("/"))
    if draft.type in VOLUME_TYPES:
        fields.move(draft, {"series": "T3 T2"})
    # Zotero puts a conference's name in T2 and its proceedings in C3, where Web of Science has affiliations.
    is_in_c3 = draft.type == PaperType.INPROCEEDINGS and "WE" not in fields and len(fields.peek("C3")) == 1
    book_tags = "C3 BT T2 JF JO" if is_in_c3 else "BT T2 JF JO"
    fields.move(draft, {"container": book_tags if draft.type in PART_TYPES else "JF T2 JO BT JA J2 J1"})
    fields.move(draft, {"institution" if draft.type in ISSUED_BY_INSTITUTION else "publisher": "PB PU"})
    if draft.type == PaperType.ARTICLE:  # It has no edition. EndNote puts the day of its going online there.
        draft.keep("epub-date", fields.take_one("ET"))
    fields.move(draft, _TEXT_TAGS)
    draft.set("pages", joined_pages(fields.take_one("SP"), fields.take_one("EP")) or fields.take_one("C7"))
    _read_work_type(fields, draft)
    set_standard_numbers(draft, fields.take_lines("SN"))
    for text in fields.take_lines("UR", "L2", "LK"):
        draft.add_links(text)
    for text in fields.take_lines("L1"):
        draft.add_links(text, LinkKind.PDF, came_as="file")
    keywords = [plain(line) for line in fields.take_lines("KW")]
    draft.add_keywords(split_keywords(keywords[0]) if len(keywords) == 1 else keywords)
    set_pubmed_id(draft, fields, "AN", "DB", "DP")
    if "Scopus" in fields.peek("DB") and "".join(fields.peek("C2")).isdigit():
        draft.set("pmid", fields.take_one("C2"))
    for note in fields.peek("N1"):
        draft.find_identifiers_in(note[:200])
        draft.status = draft.status or status_opening(note[:200])
    fields.keep_rest(draft, "ris-", _OTHER_TAGS)
    apply_annex(draft, annex)


def _type(tag: str, fields: Fields, draft: Draft) -> PaperType:
    if tag == "INPR":
        draft.set_status("in press")
    if tag == "CONF" and draft.editors and not draft.authors:
        return PaperType.PROCEEDINGS
    if tag not in _TYPES:
        draft.keep("ris-type", tag)
        return PaperType.MISC if tag else type_in(" ".join(fields.peek("T2") + fields.peek("JO")))
    return _TYPES[tag]


def _read_work_type(fields: Fields, draft: Draft) -> None:
    """Read M3, which holds a thesis's own label, a database's category or, from some publishers, the DOI."""
    text = " ".join(fields.peek("M3"))
    if re.match(r"(?:doi: ?|https?://[\w.]*doi\.org/)?10\.\d", text):
        draft.set("doi", fields.take_one("M3"))
    elif draft.type not in (PaperType.ARTICLE, *PART_TYPES):
        fields.move(draft, {"genre": "M3"})
    draft.status = draft.status or status_opening(text)


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        tagged = [(tag, clean) for tag, value in _tags_of(record) if (clean := tidy(value))]
        tagged += [(_ANNEX_TAG, line) for line in annex_lines(annex_after(record, partial(_fill, Fields(tagged))))]
        yield "".join(f"{tag}  - {value}\n" for tag, value in tagged) + "ER  - \n\n"


def _tags_of(record: Record) -> Iterator[tuple[str, str]]:
    yield "TY", _WRITTEN_TYPES[record.type]
    yield "ID", record.key
    yield from (("AU", name) for name in names_to_list(record.authors))
    yield "TI", record.title.as_plain()
    yield "T2", record.container
    yield from (("A2", name) for name in names_to_list(record.editors))
    if date := record.date:
        yield "PY", str(date.year)
        if date.month:
            yield "DA", f"{date.year:04}/{date.month:02}/{f'{date.day:02}' if date.day else ''}/"
    yield from zip(("SP", "EP"), (record.pages, "") if "," in record.pages else page_ends(record.pages), strict=True)
    yield "PB", record.institution if record.type in ISSUED_BY_INSTITUTION else record.publisher
    yield from ((tags[:2], getattr(record, name)) for name, tags in _TEXT_TAGS.items())
    yield from (("M3", record.genre), ("SN", record.isbn), ("SN", record.issn))
    yield from (("KW", keyword) for keyword in record.keywords)
    yield from (("UR", url) for url in web_addresses(record.links))
    yield from (("L1", link.url) for link in record.links if link.kind == LinkKind.PDF)
    yield from (("N1", record.note), ("AB", record.abstract.as_plain()))
