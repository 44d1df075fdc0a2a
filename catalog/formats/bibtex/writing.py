"""Records as BibTeX that compiles, or as BibLaTeX."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from urllib.parse import quote

from catalog.bibliography.dates import MONTH_ABBREVIATIONS
from catalog.bibliography.latex_fallbacks import LatexFallbacks
from catalog.bibliography.latex_writing import as_latex, text_as_latex
from catalog.bibliography.links import LINK_FIELDS, MACHINE_KINDS, LinkKind, web_addresses
from catalog.bibliography.maths import balanced
from catalog.bibliography.record import THESIS_TYPES, PaperType, Record, Status, text_fields_except
from catalog.bibliography.richtext import RichText, escape
from catalog.bibliography.servers import preprint_server
from catalog.bibliography.symbols import ACCENTS, symbol
from catalog.formats.type_rules import would_change_type

from .name_lists import byline_annotations, write_byline

Field = tuple[str, str]

_PLAIN = text_fields_except(
    *"container venue_abbreviation institution address genre note award doi arxiv pmid dblp_key open_url".split()
)
_NEVER_PRINTED = ("abstract", "keywords")
_HARMLESS = {"emph", "textit", "textbf", "texttt", "textsc", "url"}
_NOT_CLASSIC = {PaperType.PREPRINT, PaperType.SOFTWARE, PaperType.DATASET, PaperType.PATENT}
_BIBLATEX_TYPES = {
    PaperType.PHDTHESIS: ("thesis", "phdthesis"),
    PaperType.MASTERSTHESIS: ("thesis", "mathesis"),
    PaperType.TECHREPORT: ("report", "techreport"),
}
_PUBSTATES = {
    Status.UNPUBLISHED: "unpublished", Status.SUBMITTED: "submitted", Status.ACCEPTED: "forthcoming",
    Status.RETRACTED: "retracted",
}  # fmt: skip
_STATUS_NOTES = {
    Status.UNPUBLISHED: "Unpublished", Status.SUBMITTED: "Submitted", Status.ACCEPTED: "In press",
    Status.RETRACTED: "Retracted",
}  # fmt: skip
_LINK_NAMES = {kind: name for name, kind in reversed(LINK_FIELDS.items())}


def write(records: Iterable[Record], *, biblatex: bool = False, everything: bool = False) -> Iterator[str]:
    """Yield an entry per record. `everything` adds what only Pubshelf reads, so that the same Records read back."""
    fallbacks = LatexFallbacks()
    for record in records:
        entry_type, type_fields = _entry_type(record, biblatex)
        fields = [*_citation(record, biblatex), *type_fields, *_identifiers_and_links(record, biblatex, everything)]
        fields += _for_the_site(record, biblatex)
        if everything or biblatex:
            annotations = [*byline_annotations("author", record.authors), *byline_annotations("editor", record.editors)]
            fields += [(name, value) for name, value in annotations if everything or ":" not in name]
        written = {name: value for name, value in fields if value}
        printed = "".join(value for name, value in written.items() if name not in _NEVER_PRINTED)
        if not biblatex and (definitions := fallbacks.newly_needed(printed)):
            yield "".join(f'@preamble{{"{definition} "}}\n' for definition in definitions) + "\n"
        for name, value in record.extras.items():
            is_safe = _keeps_its_braces(value) and (everything or _only_typesets(value))
            written[f"other-{name}" if name in written else name] = value if is_safe else text_as_latex(value)
        lines = [
            f"  {name} = {value}" if name == "month" and value in MONTH_ABBREVIATIONS else f"  {name} = {{{value}}}"
            for name, value in written.items()
        ]
        yield f"@{entry_type}{{{record.key},\n" + ",\n".join(lines) + "\n}\n\n"


def _keeps_its_braces(tex: str) -> bool:
    """Tell whether the braces balance both for BibTeX, which counts all, and bibtexparser, which skips escaped ones."""
    return balanced(tex) and balanced(re.sub(r"\\.", "", tex)) and not tex.endswith("\\")


def _only_typesets(tex: str) -> bool:
    """Tell whether the TeX is harmless. Some styles print unknown fields like `collaboration`, \\input and all."""
    commands = re.findall(r"\\([A-Za-z]+)", tex)
    return "^^" not in tex and all(
        name in ACCENTS or name in _HARMLESS or symbol(name) is not None for name in commands
    )


def _verbatim(identifier: str) -> str:
    """Percent-encode the characters that TeX would act on, since styles print identifiers verbatim."""
    return identifier and re.sub(r"[%{}\\^\s]", lambda match: quote(match[0]), identifier)


def _entry_type(record: Record, biblatex: bool) -> tuple[str, list[Field]]:
    genre = [("type", text_as_latex(record.genre, unicode=biblatex))]
    if record.type == PaperType.PREPRINT:
        subtype = [] if preprint_server(record.container) else [("entrysubtype", "preprint")]
        return "article" if record.container else "misc", genre + subtype
    if record.type == PaperType.THESIS:  # Classic styles print `type` in place of "PhD thesis".
        label = text_as_latex(record.genre or "Thesis", unicode=biblatex)
        return "thesis" if biblatex else "phdthesis", [("type", label), ("entrysubtype", "thesis")]
    if biblatex and record.type in _BIBLATEX_TYPES and not record.genre:
        entry_type, genre_key = _BIBLATEX_TYPES[record.type]
        return entry_type, [("type", genre_key)]
    if record.type in _NOT_CLASSIC and not biblatex:
        return "misc", [*genre, ("entrysubtype", record.type)]
    return record.type, [*genre, ("entrysubtype", record.type if would_change_type(record) else "")]


def _citation(record: Record, biblatex: bool) -> Iterator[Field]:
    tex = partial(text_as_latex, unicode=biblatex)
    yield "author", write_byline(record.authors, unicode=biblatex)
    yield "editor", write_byline(record.editors, unicode=biblatex)
    yield "title", as_latex(record.title, unicode=biblatex, protect_case=True)
    in_journal = record.type in (PaperType.ARTICLE, PaperType.PREPRINT)
    if in_journal:
        yield "journaltitle" if biblatex else "journal", tex(record.container)
    else:  # Classic styles leave the case of a book's title alone, but some of BibLaTeX's do not.
        yield "booktitle", as_latex(RichText(escape(record.container)), unicode=biblatex, protect_case=biblatex)
    if record.date and biblatex:
        yield "date", str(record.date)
    elif record.date:
        yield "year", f"{record.date.year:03}"
        yield "month", MONTH_ABBREVIATIONS[record.date.month - 1] if record.date.month else ""
        yield "day", str(record.date.day or "")
    places = {
        "school" if record.type in THESIS_TYPES and not biblatex else "institution": record.institution,
        "location" if biblatex else "address": record.address,
    }
    for name, value in ({name: getattr(record, name) for name in _PLAIN} | places).items():
        if value and name == "pages":
            yield name, text_as_latex(value)
        elif value:  # BibLaTeX reads "and" in these as parting a list.
            is_list = biblatex and " and " in value and name in ("publisher", "organization", *places)
            yield name, f"{{{tex(value)}}}" if is_list else tex(value)
    # Classic styles know no pubstate, but print the note.
    yield "note", tex(record.note or ("" if biblatex else _STATUS_NOTES.get(record.status, "")))
    implied = Status.UNPUBLISHED if record.type == PaperType.UNPUBLISHED else Status.PUBLISHED
    yield "pubstate", "" if record.status == implied else _PUBSTATES.get(record.status, "published")


def _identifiers_and_links(record: Record, biblatex: bool, everything: bool) -> Iterator[Field]:
    yield "doi", _verbatim(record.doi)
    if record.arxiv and record.extras.keys() & {"eprint", "eprinttype", "archiveprefix"}:
        yield "arxiv", _verbatim(record.arxiv)
    elif record.arxiv:
        yield "eprint", _verbatim(record.arxiv)
        yield ("eprinttype", "arxiv") if biblatex else ("archiveprefix", "arXiv")
    yield "open_url", record.open_url
    yield "pmid", _verbatim(record.pmid)
    yield "dblp", _verbatim(record.dblp_key) if everything or record.dblp_key not in record.key else ""
    by_kind: dict[LinkKind, list[str]] = {}
    for link in record.links:
        if everything or link.kind not in MACHINE_KINDS:
            by_kind.setdefault(link.kind, []).append(link.url)
    if urls := web_addresses(record.links):
        by_kind = {LinkKind.WEB: urls} | by_kind
    for kind, urls in by_kind.items():
        if kind == LinkKind.WEB:
            yield from (("url", urls[0]), ("ee", " ".join(urls[1:])))
        else:
            yield _LINK_NAMES[kind], " ".join(urls)


def _for_the_site(record: Record, biblatex: bool) -> Iterator[Field]:
    tex = partial(text_as_latex, unicode=biblatex)
    is_journal = biblatex and record.type == PaperType.ARTICLE
    yield "shortjournal" if is_journal else "abbr", tex(record.venue_abbreviation)
    yield "award", tex(record.award)
    yield "selected", "true" if record.selected else ""
    yield "hidden", "true" if record.hidden else ""
    yield "keywords", _keywords(record, tex) if record.keywords else ""
    yield "abstract", as_latex(record.abstract, unicode=biblatex)


def _keywords(record: Record, tex: Callable[[str], str]) -> str:
    # Beside BibSonomy's hashes, the space in a lone keyword would part it.
    alone = len(record.keywords) == 1 and bool(record.extras.keys() & {"interhash", "intrahash"})
    parted = [word for word in record.keywords if re.search(r"[,;，；·•|]", word) or (alone and " " in word)]
    keywords = ", ".join(f"{{{{}}{tex(word)}}}" if word in parted else tex(word) for word in record.keywords)
    return re.sub(r"\{\{\}(?!\\)", "{", keywords) + ("," if parted and len(record.keywords) == 1 else "")
