"""Preprints from arXiv's API, which answers with an Atom feed."""

import re
from collections.abc import Sequence
from functools import partial
from xml.etree.ElementTree import Element, tostring

from catalog.bibliography.byline_parsing import byline_of
from catalog.bibliography.identifiers import find_arxiv_id, find_doi
from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.links import LinkKind
from catalog.bibliography.record import PaperType, Status
from catalog.bibliography.richtext import RichText
from catalog.formats.contract import Reading, UnreadableFileError, failure
from catalog.formats.draft import Draft, read_record
from catalog.formats.xml_text import parse_xml

from .client import Client
from .contract import BadRequestError
from .replies import garbled

BATCH_SIZE = 50

_PAUSE = 3
# A comment may also tell of an earlier version, or of a journal submission, that was withdrawn.
_WITHDRAWN = re.compile(
    r"(?:^|[.;:] )(?:withdrawn\b(?! from)|th(?:is|e) (?:paper|article|submission|manuscript|preprint|work) "
    r"(?:has been|is|was) withdrawn\b(?! from (?!arxiv)))",
    re.IGNORECASE,
)
_TILDE_FOR_ABOUT = re.compile(r"(?<![^\s(\[])~(?=\s?[\d$])")  # TeX's tie stands between two words.
_NAMESPACES = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}


def fetch(client: Client, ids: Sequence[str]) -> list[Reading]:
    """Return one Reading for each of at most BATCH_SIZE ids, in their order."""
    asked = [re.sub(r"\.[A-Z]{2}/", "/", id_) for id_ in ids]  # To the API, math.GT/0309136 is math/0309136.
    entries = _entries(client, asked)
    if entries is None and len(ids) > 1:
        return fetch(client, ids[: len(ids) // 2]) + fetch(client, ids[len(ids) // 2 :])
    found = {find_arxiv_id(_text(entry, "id")): entry for entry in entries or () if _text(entry, "title")}
    return [_reading(arxiv_id, found.get(arxiv_id)) for arxiv_id in asked]


def _entries(client: Client, ids: Sequence[str]) -> list[Element] | None:
    """Return the feed's entries, or None if a malformed id has made the whole answer an error."""
    url = f"{client.settings.arxiv_url.rstrip('/')}/api/query?id_list={','.join(ids)}&max_results={len(ids)}"
    try:
        reply = client.get(url, headers={"Accept": "application/atom+xml"}, pause=_PAUSE, throttled=406)
        feed = parse_xml(reply.data.decode(errors="replace"))
    except BadRequestError:
        return None
    except UnreadableFileError as error:
        raise garbled("arXiv") from error
    if not feed.tag.endswith("}feed"):
        raise garbled("arXiv")
    entries = feed.findall("entry", _NAMESPACES)
    return None if any("/api/errors" in _text(entry, "id") for entry in entries) else entries


def _reading(arxiv_id: str, entry: Element | None) -> Reading:
    if entry is None:
        return failure(f"arXiv has no paper {arxiv_id}. Check it for typing mistakes.", key=arxiv_id)
    reading = read_record(partial(_fill, arxiv_id, entry), line=None, text=tostring(entry, encoding="unicode"))
    reading.key = arxiv_id
    return reading


def _text(entry: Element, path: str) -> str:
    return entry.findtext(path, "", _NAMESPACES).strip()


def _fill(arxiv_id: str, entry: Element, draft: Draft) -> None:
    draft.type = PaperType.PREPRINT
    draft.set("arxiv", arxiv_id)
    draft.title, draft.abstract = _rich(_text(entry, "title")), _rich(_text(entry, "summary"))
    draft.authors = byline_of(name.text or "" for name in entry.findall("author/name", _NAMESPACES))
    draft.set_date(_text(entry, "published")[:10])
    draft.add_links(f"https://arxiv.org/pdf/{arxiv_id}", LinkKind.PDF)
    draft.keep("comment", _text(entry, "arxiv:comment"))
    if _WITHDRAWN.search(" ".join(_text(entry, "arxiv:comment").split())):
        draft.status = Status.RETRACTED
        draft.note("arXiv's comment says that it was withdrawn, so it is listed as retracted.")
    draft.keep("journal-ref", _text(entry, "arxiv:journal_ref"))
    for category in entry.findall("arxiv:primary_category", _NAMESPACES):
        draft.keep("primaryclass", category.get("term", ""))
    if doi := find_doi(_text(entry, "arxiv:doi")):  # This DOI is the published version's.
        draft.keep("published-doi", doi)
        draft.note(f"It has been published, with the DOI {doi}. Add that too, to list the published version.")


def _rich(text: str) -> RichText:
    """Parse a title or abstract, which is plain text with TeX for formulas and sometimes for accents or emphasis."""
    if "\\" not in text and text.count("$") < 2:
        return RichText.from_plain(text)
    return LatexReader().rich(_TILDE_FOR_ABOUT.sub(r"\\textasciitilde{}", text))
