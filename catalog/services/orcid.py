"""A person's works from ORCID's public API, version 3.0.

The list holds summaries without authors, in a group for each work. Details are fetched in batches, and only for the
groups that are new or changed.
"""

import hashlib
import json
import re
from collections import Counter
from functools import partial
from typing import Any

from msgspec.structs import replace

from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import TEXT_FIELDS, PaperType, Record
from catalog.formats import bibtex
from catalog.formats.contract import Document, Reading
from catalog.formats.draft import Draft, read_record
from catalog.formats.fields import ISSUED_BY_INSTITUTION, plain, set_standard_numbers
from catalog.formats.type_names import type_named

from .client import Client
from .contract import ConflictError, Harvest, NotFoundError, ServiceError, State
from .replies import garbled, json_object, list_at, text_at, value_at

BATCH_SIZE = 50

_DATE_PARTS = ("year", "month", "day")
_SPRINGER_CHAPTER = re.compile(r"10\.1007/[\dX-]+_\d+")
_OWN_IDENTIFIERS = ("doi", "arxiv", "pmid")


def fetch(client: Client, orcid_id: str, state: State) -> Harvest:
    if not (orcid := parse_orcid(orcid_id)):
        raise ServiceError(f"“{orcid_id[:80]}” is not an ORCID iD, such as 0000-0002-1825-0097. Check its digits.")
    url = f"{client.settings.orcid_url.rstrip('/')}/v3.0/{orcid}/works"
    try:
        groups = {code: group for group in _fetched_list(client, url, "group") if (code := _preferred_code(group))}
    except NotFoundError as error:
        raise NotFoundError(f"ORCID has no record {orcid}. Check its digits.") from error
    except ConflictError as error:
        raise ServiceError(
            f"The ORCID record {orcid} is deactivated, locked or unclaimed. Its owner can see which at orcid.org."
        ) from error
    stamps = {code: _stamp(group) for code, group in groups.items()}
    known = state.get("works", {})
    changed = [code for code in groups if known.get(code) != stamps[code]]
    works = {}
    for start in range(0, len(changed), BATCH_SIZE):
        for entry in _fetched_list(client, f"{url}/{','.join(changed[start : start + BATCH_SIZE])}", "bulk"):
            works[text_at(entry, "work", "put-code")] = value_at(entry, "work")
    missing = {code for code in changed if code not in works}
    warnings = [f"ORCID gave no details for {len(missing)} of the works. The next check asks again."] if missing else []
    if not groups:
        warnings.append("This ORCID record has no public works. Its owner chooses which are visible to everyone.")
    return Harvest(
        [_reading(works[code], groups[code]) for code in changed if code in works],
        {"works": {code: stamp for code, stamp in stamps.items() if code not in missing}},
        warnings,
    )


def _fetched_list(client: Client, url: str, name: str) -> list[Any]:
    found = json_object(client.get(url, headers={"Accept": "application/json"}), "ORCID").get(name)
    if not isinstance(found, list):
        raise garbled("ORCID")
    return found


def _preferred_code(group: Any) -> str:
    """Return the put-code of the version of a work that its owner prefers, which has the highest display index."""
    ranked = [
        (text_at(summary, "display-index").zfill(12), code)
        for summary in list_at(group, "work-summary")
        if (code := text_at(summary, "put-code")).isdigit()
    ]
    return max(ranked, key=lambda pair: pair[0])[1] if ranked else ""


def _stamp(group: Any) -> str:
    dates = [text_at(summary, "last-modified-date", "value") for summary in list_at(group, "work-summary")]
    return hashlib.blake2b(json.dumps(sorted(dates)).encode(), digest_size=6).hexdigest()


def _reading(work: Any, group: Any) -> Reading:
    reading = read_record(partial(_fill, work, group), line=None, text=json.dumps(work))
    reading.key = text_at(work, "put-code")
    return reading


def _fill(work: Any, group: Any, draft: Draft) -> None:
    kind = text_at(work, "type")
    draft.type = type_named(kind) or PaperType.MISC
    if draft.type == PaperType.MISC:
        draft.keep("orcid-type", kind)
    container = plain(text_at(work, "journal-title", "value"))
    title, subtitle = (text_at(work, "title", part, "value").strip() for part in ("title", "subtitle"))
    # Some sources repeat the journal as the subtitle.
    draft.title = from_exporter(title if subtitle in title or subtitle == container else f"{title}: {subtitle}")
    draft.abstract = from_exporter(text_at(work, "short-description"))
    draft.set_date("-".join(filter(None, (text_at(work, "publication-date", part, "value") for part in _DATE_PARTS))))
    draft.set("institution" if draft.type in ISSUED_BY_INSTITUTION else "container", container)
    draft.set("language", text_at(work, "language-code"))
    draft.authors, draft.editors = _byline(work, editors=False), _byline(work, editors=True)
    for identifier in (*list_at(work, "external-ids", "external-id"), *list_at(group, "external-ids", "external-id")):
        name, value = text_at(identifier, "external-id-type"), text_at(identifier, "external-id-value")
        # A chapter is "part-of" a book, and the book's DOI is not its own.
        is_own = text_at(identifier, "external-id-relationship") == "self"
        if name in ("isbn", "issn") and not draft.values.keys() & {"isbn", "issn"}:
            set_standard_numbers(draft, [value])
        elif is_own and name in _OWN_IDENTIFIERS and name not in draft.values:
            draft.set(name, value)
    is_part = container.startswith("Lecture Notes") or _SPRINGER_CHAPTER.fullmatch(draft.values.get("doi", ""))
    if draft.type == PaperType.BOOK and is_part:  # Scopus calls each paper in a book series a book.
        draft.type = PaperType.INCOLLECTION
    draft.add_links(text_at(work, "url", "value"))
    if cited := _cited(work):
        _complete(draft, cited)


def _byline(work: Any, *, editors: bool) -> Byline:
    """Return the authors or the editors. ORCID lists a person once per role, so a name twice in one is two people."""
    names: dict[tuple[Name, int], Name] = {}
    times_listed: Counter[tuple[Name, str]] = Counter()
    for contributor in list_at(work, "contributors", "contributor"):
        name = parse_name(plain(text_at(contributor, "credit-name", "value")))
        role = text_at(contributor, "contributor-attributes", "contributor-role")
        if name and (role == "editor") == editors:
            name = replace(name, orcid=parse_orcid(text_at(contributor, "contributor-orcid", "path")))
            times_listed[name, role] += 1
            names[name, 1 if name.orcid else times_listed[name, role]] = name
    return Byline(tuple(names.values()))


def _cited(work: Any) -> Record | None:
    if text_at(work, "citation", "citation-type") != "bibtex":
        return None
    (readings,) = bibtex.read([Document("ORCID", text_at(work, "citation", "citation-value"))])
    return readings[0].record if readings else None


def _complete(draft: Draft, cited: Record) -> None:
    """Fill in the draft from the attached BibTeX entry. ORCID has no volume or pages, and often omits authors."""
    draft.authors = max(draft.authors, cited.authors, key=len)
    draft.editors = max(draft.editors, cited.editors, key=len)
    draft.date = draft.date or cited.date
    if draft.type == PaperType.MISC:
        draft.type = cited.type
    for name in TEXT_FIELDS:
        if name not in draft.values:
            draft.set(name, getattr(cited, name))
