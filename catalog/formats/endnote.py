"""EndNote's tagged format and its ancestor refer, as EndNote, PUMA, Google Scholar, ACM and bepress write them."""

import calendar
import re
from collections.abc import Iterable, Iterator
from functools import partial

from catalog.bibliography.folding import tidy
from catalog.bibliography.identifiers import find_doi, parse_dblp_key
from catalog.bibliography.keywords import split_keywords
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.links import LinkKind, web_addresses
from catalog.bibliography.record import PART_TYPES, VOLUME_TYPES, PaperType, Record

from .annex import annex_after, annex_lines, apply_annex, split_annex
from .contract import Document, Reading, UnreadableFileError, within_record_limit
from .draft import Draft, read_record
from .fields import (
    ISSUED_BY_INSTITUTION,
    Block,
    Fields,
    found_before_bibtex,
    has_bibtex,
    listed_names,
    mend_book_roles,
    names_to_list,
    plain,
    set_pubmed_id,
    set_standard_numbers,
    set_year_and_date,
)
from .type_names import type_in, type_named

_TAG = r"[A-Z0-9@&!#$()*+<=>?\[\]^~/]"
_TAGGED_LINE = re.compile(rf"[ \t]*%({_TAG}|[a-z])(?:[ \t\xa0]+(.*)|$)")
_TAG_WITHIN_LINE = re.compile(rf"(?:^|(?<=\s))%({_TAG})(?:\s|$)")
_LINE_OF = {tag: re.compile(rf"^[ \t]*%[{tag}][ \t\xa0]+\S", re.MULTILINE) for tag in ("0", "T", "ADJB")}
_RUN_TOGETHER = re.compile(r"\s*%[0AT] .*\s%[ATD] ")
_ADJACENT_TAGS = re.compile(r"^[ \t]*%.*\n[ \t]*%", re.MULTILINE)
_ACM_KEY = re.compile(r"\d+|10\.\d+/.+")
_PROSE_TAGS = ("X", "Z")

_TYPE_NAMES = {
    PaperType.ARTICLE: "Journal Article",
    PaperType.INPROCEEDINGS: "Conference Paper",
    PaperType.BOOK: "Book",
    PaperType.INCOLLECTION: "Book Section",
    PaperType.PROCEEDINGS: "Conference Proceedings",
    PaperType.THESIS: "Thesis",
    PaperType.PHDTHESIS: "Thesis",
    PaperType.TECHREPORT: "Report",
    PaperType.SOFTWARE: "Computer Program",
    PaperType.DATASET: "Dataset",
    PaperType.PATENT: "Patent",
    PaperType.BOOKLET: "Pamphlet",
    PaperType.UNPUBLISHED: "Unpublished Work",
    PaperType.MISC: "Generic",
    PaperType.PREPRINT: "Journal Article",
    PaperType.INBOOK: "Book Section",
    PaperType.MASTERSTHESIS: "Thesis",
    PaperType.MANUAL: "Generic",
}
_TEXT_TAGS = {
    "series": "S", "volume": "V", "number": "N", "pages": "P", "address": "C", "edition": "7", "chapter": "&",
    "genre": "9", "language": "G",
}  # fmt: skip
_OTHER_TAGS = {
    "+": "affiliation", "!": "shorttitle", "?": "subsidiary-author", "Y": "series-editor", "H": "translated-author",
    "Q": "translated-title", "L": "call-number", "M": "accession-number", "W": "database-provider", "~": "database",
    "6": "volumes", "[": "urldate", "=": "last-modified", "<": "research-notes", "(": "original-publication",
    ")": "reprint-edition", "*": "reviewed-item", "^": "caption", "#": "custom-5", "$": "custom-6", "]": "custom-7",
    "/": "translator", "Z": "annote", "@": "standard-number", ">": "file", "&": "section",
}  # fmt: skip


def recognises(document: Document) -> bool:
    """Tell whether the file is EndNote. In BibTeX `%T` opens a comment, so only a `%0` before any entry counts."""
    text = document.text
    tags = ("0",) if has_bibtex(text) else ("0", "T", "ADJB")
    first = next(filter(None, (found_before_bibtex(_LINE_OF[tag], text) for tag in tags)), None)
    if first is None:
        return False
    has_lines = sum(bool(pattern.search(text)) for pattern in _LINE_OF.values()) > 1
    return has_lines or bool(_RUN_TOGETHER.match(text, first.start(), first.start() + 100_000))


def read(document: Document) -> Iterator[Reading]:
    blocks = within_record_limit(_blocks(document.text))
    if not blocks:
        raise UnreadableFileError("No EndNote record was found. Each line of one opens with a tag such as %T.")
    for block in blocks:
        yield read_record(partial(_fill_from_block, block), line=block.line, text=block.text)


def _tagged_pieces(text: str) -> Iterator[tuple[int, str, str, str, bool]]:
    """Yield each piece's line number, tag, value, source text, and whether its record has lost its line breaks.

    The tag is empty for a blank line or the rest of a wrapped value.
    """
    run_together = False
    for number, line in enumerate(text.split("\n"), 1):
        tagged = _TAGGED_LINE.match(line)
        # Only a record's first line shows lost line breaks: elsewhere `%A` may be part of a value.
        if tagged and tagged[1] == "0":
            run_together = bool(_TAG_WITHIN_LINE.search(tagged[2] or ""))
        elif number == 1 and not _LINE_OF["0"].search(text):
            run_together = bool(_RUN_TOGETHER.match(line[:100_000]))
        if run_together:
            before, *pieces = _TAG_WITHIN_LINE.split(line)
            if before.strip() or not pieces:
                yield number, "", before, before, True
            for tag, value in zip(pieces[::2], pieces[1::2], strict=True):
                yield number, tag, value, f"%{tag} {value.strip()}", True
        elif tagged:
            yield number, tagged[1], tagged[2] or "", line, False
        else:
            yield number, "", line, line, False


def _blocks(text: str) -> Iterator[Block]:
    block: Block | None = None
    seen: set[str] = set()
    after_blank = False
    # Pasting sometimes puts a blank line after every line. Then only the tags show where a record ends.
    double_spaced = not _ADJACENT_TAGS.search(text) and bool(_LINE_OF["0"].search(text))
    for number, tag, value, source, is_run_together in _tagged_pieces(text):
        if tag:
            repeats = tag in seen and (tag == "0" or (tag == "T" and "0" not in seen))
            # A blank line after an abstract or note may be a paragraph's end.
            follows_prose = block is not None and block.tagged[-1][0] in _PROSE_TAGS and tag not in "0TA"
            if block is None or repeats or (after_blank and not double_spaced and not follows_prose):
                if block:
                    yield block
                block, seen = Block(number, " " if is_run_together else "\n"), set()
            block.add(tag, value)
            seen.add(tag)
        elif block and (not after_blank or not value.strip() or block.tagged[-1][0] in _PROSE_TAGS):
            block.continue_value(value)
        elif block:
            block.add("text", value)
        if block:
            block.lines.append(source)
        after_blank = not source.strip()
    if block:
        yield block


def _fill_from_block(block: Block, draft: Draft) -> None:
    _fill(block.fields(), draft)


def _fill(fields: Fields, draft: Draft) -> None:
    annex, notes = split_annex(fields.take("<"))
    fields.put_back("<", notes)
    has_key_in_1 = "1" in fields and "F" not in fields and " " not in fields.peek("1")[0]
    draft.key = fields.take_one("1" if has_key_in_1 else "F")
    from_bibsonomy = has_key_in_1 and not _ACM_KEY.fullmatch(draft.key)
    fields.drop_value(draft.key, "1")
    draft.has_added_full_stop = bool(parse_dblp_key(draft.key))
    if "0" not in fields and "A" not in fields:  # In refer, %Q is a corporate author.
        fields.put_back("A", [f"{name.replace(',', ',,')}," for name in fields.take("Q")])
    type_name = tidy(fields.take_one("0"))
    draft.type = _type(type_name, fields, draft)
    if draft.type == PaperType.BOOK:
        mend_book_roles(fields, "A", "E", "Y", is_edited=type_name.lower() == "edited book")
    draft.title = from_exporter(fields.take_one("T"))
    draft.abstract = from_exporter("\n\n".join(fields.take("X")))
    draft.authors = listed_names(fields.take_lines("A"), draft.note)
    draft.editors = listed_names(fields.take_lines("E"), draft.note)
    set_year_and_date(draft, fields.take_one("D"), fields.take_one("8"))
    if draft.type in VOLUME_TYPES:
        fields.move(draft, {"series": "S B"})
    fields.move(draft, {"container": "B J" if draft.type in PART_TYPES else "J B"})
    fields.move(draft, {"institution" if draft.type in ISSUED_BY_INSTITUTION else "publisher": "I"})
    if draft.type not in PART_TYPES:  # In an article, EndNote puts the first page there.
        draft.keep("section", fields.take_one("&"))
    if draft.type == PaperType.ARTICLE:  # It has no edition. EndNote puts the day of its going online there.
        draft.keep("epub-date", fields.take_one("7"))
    fields.move(draft, _TEXT_TAGS | {"note": "O"})
    if draft.type == PaperType.ARTICLE:  # Its seventh custom field is the article's number.
        fields.move(draft, {"pages": "]"})
    set_pubmed_id(draft, fields, "M", "~", "W")
    for text in fields.take("R"):
        if find_doi(text):
            draft.set("doi", text)
        else:  # In refer, %R is a report number.
            draft.set("number", text, came_as="report-number")
    set_standard_numbers(draft, fields.take_lines("@"))
    for text in fields.take_lines("U"):
        draft.add_links(text)
    for text in fields.take_lines(">"):
        draft.add_links(text, LinkKind.PDF, came_as="file")
    keywords = [plain(line) for line in fields.take_lines("K")]
    draft.add_keywords(split_keywords(keywords[0], by_space=from_bibsonomy) if len(keywords) == 1 else keywords)
    fields.keep_rest(draft, "endnote-", _OTHER_TAGS)
    apply_annex(draft, annex)


def _type(name: str, fields: Fields, draft: Draft) -> PaperType:
    type_ = type_named(name)
    if not name:
        if "J" in fields:
            return PaperType.ARTICLE
        type_ = type_in(" ".join(fields.peek("B")))
        if type_ == PaperType.ARTICLE and ("E" in fields or "I" in fields) and "N" not in fields:
            return PaperType.INCOLLECTION
        return PaperType.BOOK if type_ == PaperType.MISC and "I" in fields else type_
    if type_ is None:
        draft.keep("endnote-type", name)
    elif type_ == PaperType.PROCEEDINGS and "A" in fields:
        return PaperType.INPROCEEDINGS
    return type_ or PaperType.MISC


def write(records: Iterable[Record]) -> Iterator[str]:
    for record in records:
        tagged = [(tag, clean) for tag, value in _tags_of(record) if (clean := tidy(value))]
        tagged += [("<", line) for line in annex_lines(annex_after(record, partial(_fill, Fields(tagged))))]
        yield "".join(f"%{tag} {value}\n" for tag, value in tagged) + "\n"


def _tags_of(record: Record) -> Iterator[tuple[str, str]]:
    yield "0", _TYPE_NAMES[record.type]
    yield "1", record.key  # PUMA looks for the key here.
    yield "F", record.key  # EndNote looks for it here.
    yield from (("A", name) for name in names_to_list(record.authors))
    yield "T", record.title.as_plain()
    yield "J" if record.type in (PaperType.ARTICLE, PaperType.PREPRINT) else "B", record.container
    if date := record.date:
        yield "D", str(date.year)
        yield "8", f"{calendar.month_name[date.month or 0]} {date.day or ''}"
    yield from (("E", name) for name in names_to_list(record.editors))
    yield "I", record.institution if record.type in ISSUED_BY_INSTITUTION else record.publisher
    for name, tag in _TEXT_TAGS.items():
        yield tag, record.pages.replace("–", "-") if name == "pages" else getattr(record, name)
    yield from (("K", keyword) for keyword in record.keywords)
    yield "R", record.doi
    yield from (("U", url) for url in web_addresses(record.links))
    yield from ((">", link.url) for link in record.links if link.kind == LinkKind.PDF)
    yield from (("@", record.isbn), ("@", record.issn), ("O", record.note), ("X", record.abstract.as_plain()))
