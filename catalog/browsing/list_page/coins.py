"""COinS: an OpenURL 1.0 ContextObject in a span's title, from which Zotero and others pick papers off a list."""

from urllib.parse import urlencode

from catalog.bibliography.pages import page_ends
from catalog.bibliography.record import THESIS_TYPES, PaperType, Record

MAX_COINS_NAMES = 20

# The metadata format, its genre, and its keys for the title and the container.
_CHAPTER = ("book", "bookitem", "atitle", "btitle")
_BOOK = ("book", "book", "btitle", "")  # Zotero would read the genre "conference" as one paper in the proceedings.
_DOCUMENT = ("book", "document", "title", "")  # Zotero takes `btitle` as the title only of books and reports.
_KINDS = {
    PaperType.ARTICLE: ("journal", "article", "atitle", "jtitle"),
    PaperType.PREPRINT: ("journal", "preprint", "atitle", "jtitle"),
    PaperType.INPROCEEDINGS: ("book", "proceeding", "atitle", "btitle"),
    PaperType.INCOLLECTION: _CHAPTER,
    PaperType.INBOOK: _CHAPTER,
    PaperType.BOOK: _BOOK,
    PaperType.PROCEEDINGS: _BOOK,
    PaperType.TECHREPORT: ("book", "report", "btitle", ""),
    **dict.fromkeys(THESIS_TYPES, ("dissertation", "", "title", "")),
}


def context_object(record: Record) -> str:
    format_, genre, title_key, container_key = _KINDS.get(record.type, _DOCUMENT)
    first_page, last_page = page_ends(record.pages)
    fields = [("genre", genre), (title_key, record.title.as_plain()), (container_key, record.container)]
    fields += [("date", str(record.date or "")), ("isbn", record.isbn)]
    if format_ == "dissertation":
        fields += [("inst", record.institution), ("degree", record.genre)]
    else:
        fields += [("spage", first_page), ("epage", last_page), ("issn", record.issn)]
    if format_ == "journal":
        fields += [("volume", record.volume), ("issue", record.number)]
    elif format_ == "book":
        fields.append(("pub", record.publisher or record.institution))
    names = record.creators.names[:MAX_COINS_NAMES]
    if record.authors:
        fields += [("aucorp" if name.is_organisation else "au", name.inverted) for name in names]
    else:  # OpenURL has no key for editors.
        fields += [("contributor", name.inverted) for name in names]
    pairs = [("ctx_ver", "Z39.88-2004"), ("rft_val_fmt", f"info:ofi/fmt:kev:mtx:{format_}")]
    pairs += [("rft_id", f"info:doi/{record.doi}")] if record.doi else []
    pairs += [(f"rft.{key}", value) for key, value in fields if key and value]
    return urlencode(pairs, safe=",:/")
