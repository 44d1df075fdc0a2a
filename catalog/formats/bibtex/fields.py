"""What the fields of an entry mean."""

import re

from catalog.bibliography import identifiers
from catalog.bibliography.keywords import split_keywords
from catalog.bibliography.latex_reading import LatexReader, unescape_verbatim
from catalog.bibliography.links import LINK_FIELDS, LinkKind, web_urls_in
from catalog.bibliography.name_parsing import organisation
from catalog.bibliography.names import Byline
from catalog.bibliography.record import PART_TYPES, THESIS_TYPES, VOLUME_TYPES, PaperType, text_fields_except
from catalog.formats.draft import ACCESS_FIELDS, Draft
from catalog.formats.type_names import thesis_type, type_named

from .inheritance import Entry
from .name_lists import read_byline
from .types import ENTRY_TYPES, GENRE_KEYS, type_of_entry

_IDENTIFIERS = {
    "doi": "doi", "arxiv": "arxiv", "arxivid": "arxiv", "pmid": "pmid", "dblp": "dblp_key", "open_url": "open_url",
}  # fmt: skip
_TEXT = {
    **{name: name for name in text_fields_except("container", "venue_abbreviation", "genre", *_IDENTIFIERS.values())},
    "school": "institution", "location": "address", "issue": "number", "langid": "language",
    "abbr": "venue_abbreviation", "shortjournal": "venue_abbreviation",
    # An article's number, as BibLaTeX, ACM, MDPI and Web of Science, Scopus and HighWire call it.
    **dict.fromkeys("eid articleno article-number article_number art_number elocation-id".split(), "pages"),
}  # fmt: skip
_JOURNAL, _BOOK = ("journal", "journaltitle"), ("booktitle", "eventtitle")
_SUBTYPES = {PaperType.PREPRINT, PaperType.SOFTWARE, PaperType.DATASET, PaperType.PATENT, PaperType.THESIS}


def describe(draft: Draft, entry: Entry, latex: LatexReader) -> None:
    """Fill the draft from an entry. Each step takes out the fields it reads, and the rest become private fields."""
    fields = dict(entry.fields)
    draft.key, draft.crossref = entry.key, entry.missing_parent
    draft.has_added_full_stop = bool(identifiers.parse_dblp_key(entry.key))
    latex.unknown.clear()
    for note in entry.notes:
        draft.note(note)
    _type(draft, entry.type, fields, latex)
    _people(draft, fields, latex)
    draft.is_container = entry.is_parent and not draft.authors
    _titles(draft, fields, latex)
    _date(draft, fields, latex)
    _identifiers(draft, fields)
    _links(draft, fields)
    _keywords(draft, fields, latex)
    for name, target in _TEXT.items():
        if name in fields:
            draft.set(target, latex.plain(fields.pop(name)), came_as=name)
    for name in [name for name in fields if name in ACCESS_FIELDS]:
        if draft.set_access(name, re.sub("[{}]", "", _verbatim(fields[name]))):
            del fields[name]
    for name, value in fields.items():
        # Without its sign, a field that is switched off would come back to life in the full export.
        draft.keep(name if name[:1].isalnum() and name[-1:].isalnum() else f"off-{name}", value)
    if latex.unknown:
        commands = ", ".join(f"\\{name}" for name in list(dict.fromkeys(latex.unknown))[:10])
        draft.note(f"Unknown LaTeX: {commands}. The argument was kept as text, or the name where it has none.")


def _type(draft: Draft, entry_type: str, fields: dict[str, str], latex: LatexReader) -> None:
    genre = latex.plain(fields.pop("type", "bathesis" if entry_type.startswith("bachelor") else ""))
    if (named := type_of_entry(entry_type)) is None:
        draft.note(f"Pubshelf has no type @{entry_type}, so this is listed under “Other”.")
        draft.keep("entry-type", entry_type)
    draft.type = named or PaperType.MISC
    subtype = ENTRY_TYPES.get(fields.get("entrysubtype", "").lower())
    if subtype and (subtype in _SUBTYPES or subtype == draft.type):
        del fields["entrysubtype"]
        draft.type, draft.has_fixed_type = subtype, True
    elif draft.type in THESIS_TYPES:
        draft.type = thesis_type(draft.type, genre)
    if draft.type == PaperType.ARTICLE and type_named(genre) in PART_TYPES:  # Scopus says here what it really is.
        draft.keep("document_type", genre)
    elif draft.type != PaperType.THESIS or genre != "Thesis":
        draft.set("genre", GENRE_KEYS.get(genre, genre))
    for flag in ("selected", "hidden"):
        if flag in fields and fields[flag].lower() in ("true", "yes", "1", "false", "no", "0"):
            setattr(draft, flag, fields.pop(flag).strip().lower() in ("true", "yes", "1"))


def _people(draft: Draft, fields: dict[str, str], latex: LatexReader) -> None:
    for role in ("author", "editor"):
        if role not in fields and f"{role}s" in fields:
            fields[role] = fields.pop(f"{role}s")
            draft.note(f"The field “{role}s” was read as “{role}”.")
    draft.authors = read_byline("author", fields, latex, draft.note)
    draft.editors = read_byline("editor", fields, latex, draft.note)
    if not draft.authors and "collaboration" in fields:
        group = latex.plain(fields["collaboration"])
        name = organisation(group if "collaboration" in group.lower() else f"{group} Collaboration")
        draft.authors = Byline((name,)) if name else Byline()


def _titles(draft: Draft, fields: dict[str, str], latex: LatexReader) -> None:
    for main, sub in (("title", "subtitle"), ("booktitle", "booksubtitle")):
        if main in fields and sub in fields:
            fields[main] += (" " if fields[main].endswith(("?", "!", ":")) else ": ") + fields.pop(sub)
    title = fields.pop("title", "")
    if not title and (draft.type in VOLUME_TYPES or draft.is_container):
        title = fields.get("booktitle", "")
    draft.title = latex.title(title)
    draft.abstract = latex.rich(fields.pop("abstract", ""))
    for name in (*_BOOK, *_JOURNAL) if draft.type in PART_TYPES else (*_JOURNAL, *_BOOK):
        if name in fields:
            draft.set("container", latex.plain(fields.pop(name)), came_as=name)


def _date(draft: Draft, fields: dict[str, str], latex: LatexReader) -> None:
    month = latex.plain(fields.pop("month", ""))
    day = fields.pop("day", "") if month else ""
    if "date" in fields:
        draft.set_date(latex.plain(fields.pop("date")), "" if "year" in fields else month, day, came_as="date")
        month = month if "year" in fields else ""
    draft.set_date(latex.plain(fields.pop("year", "")), month, day)
    for name in ("pubstate", "status"):
        if name in fields:
            draft.set_status(fields.pop(name), came_as=name)


def _verbatim(tex: str) -> str:
    if "\\" in tex:
        tex = re.sub(r"\\(?:url|href|doi)\s*\{([^{}]*)\}(?:\{[^{}]*\})?", r"\1", unescape_verbatim(tex)).strip()
    return tex[1:-1] if tex.startswith("{") and tex.endswith("}") else tex


def _identifiers(draft: Draft, fields: dict[str, str]) -> None:
    for name, target in _IDENTIFIERS.items():
        if name in fields:
            draft.set(target, _verbatim(fields.pop(name)), came_as=name)
    if key := identifiers.dblp_key_in_url(fields.get("biburl", "")):
        draft.set("dblp_key", key)
    if "eprint" in fields:
        archive = (fields.get("eprinttype") or fields.get("archiveprefix") or "").strip().lower()
        eprint = _verbatim(fields["eprint"])
        if archive in ("arxiv", "") and identifiers.parse_arxiv_id(eprint):
            draft.set("arxiv", eprint)
        elif archive in ("pubmed", "pmid") and identifiers.parse_pmid(eprint):
            draft.set("pmid", eprint)
        elif not archive and web_urls_in(eprint):
            draft.add_links(eprint, LinkKind.PDF if "pdf" in eprint.lower() else LinkKind.WEB)
        else:
            return
        for name in ("eprint", "eprinttype", "archiveprefix"):
            fields.pop(name, None)


def _links(draft: Draft, fields: dict[str, str]) -> None:
    for name, kind in LINK_FIELDS.items():
        if name in fields:
            value = _verbatim(fields.pop(name))
            is_doi = kind == LinkKind.WEB and value.lower().startswith(("10.", "doi:")) and identifiers.find_doi(value)
            draft.add_links(identifiers.doi_url(is_doi) if is_doi else value, kind, came_as=name)
    for name in [name for name in fields if name == "file" or name.startswith("bdsk-url")]:
        # JabRef writes description:address:type, with the address's own colon escaped or not.
        found = re.fullmatch(r"[^:]*:(https?\\?://[^;]*?):\w*", fields[name])
        address = _verbatim(found[1].replace("\\:", ":") if found else fields[name])
        if web_urls_in(address):
            draft.add_links(address, LinkKind.PDF if name == "file" else LinkKind.WEB)
            del fields[name]
    if "http" in fields.get("howpublished", "") and not any(link.kind == LinkKind.WEB for link in draft.links):
        address = _verbatim(fields["howpublished"])
        if " " not in address and web_urls_in(address):
            draft.add_links(address)


def _keywords(draft: Draft, fields: dict[str, str], latex: LatexReader) -> None:
    from_bibsonomy = "interhash" in fields or "intrahash" in fields
    for name in ("keywords", "keyword", "author_keywords"):
        if name in fields:
            text = latex.grouped(fields.pop(name))
            if text.startswith("{") and text.endswith("}") and text.count("{") == 1 and not from_bibsonomy:
                text = text[1:-1]  # Web of Science braces every value twice.
            draft.add_keywords(split_keywords(text, by_space=from_bibsonomy))
